package io.tagwell.engine.config;

import io.tagwell.api.settings.Problems;
import io.tagwell.api.settings.Setting;
import io.tagwell.api.settings.Settings;
import io.tagwell.runtime.settings.Names;
import io.tagwell.runtime.settings.Problem;
import io.tagwell.store.history.postgres.PostgresSettings;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The keys of the {@code Historian} section that choose the store, and their rules. */
final class HistorianSection {
    static final String PASSWORD_PATH = "Historian:Password";

    static final Setting<String> TYPE = Setting.text("Type")
            .withDefault(HistorianSettings.Type.EMBEDDED.label())
            .required()
            .help("What keeps history: Embedded, or TimescaleDB, which also works on plain PostgreSQL.");
    static final Setting<String> PATH = Setting.text("Path")
            .withDefault("data/history")
            .required()
            .help("The embedded store's folder, absolute or from the home.");
    static final Setting<String> HOST =
            Setting.text("Host").withDefault("localhost").required().address().help("The database server.");
    static final Setting<Integer> PORT =
            Setting.integer("Port", 1, 65_535).withDefault(5432).address().help("Its port.");
    static final Setting<String> DATABASE =
            Setting.text("Database").withDefault("uns").required().address().help("The database, which must exist.");
    static final Setting<PostgresSettings.SslMode> SSL_MODE = Setting.choice("SslMode", PostgresSettings.SslMode.class)
            .withDefault(PostgresSettings.SslMode.DISABLE)
            .address()
            .help("Require encrypts. VerifyFull also checks the server's certificate, by Java's trust store.");
    static final Setting<String> USERNAME = Setting.text("Username").address().help("The database user.");
    static final Setting<String> PASSWORD = Setting.text("Password").secret().help("Its password.");
    static final Setting<Duration> CHUNK_INTERVAL = Setting.duration(
                    "ChunkInterval", Duration.ofHours(1), Duration.ofDays(366))
            .withDefault(Duration.ofHours(12))
            .help("The time that a new chunk of TimescaleDB covers.");
    static final Setting<Duration> HOT_WINDOW = Setting.duration(
                    "HotWindow", Duration.ofHours(3), Duration.ofDays(36_500))
            .withDefault(Duration.ofHours(24))
            .help("TimescaleDB compresses the chunks that are older than this.");
    static final Setting<Integer> MAX_CONNECTIONS = Setting.integer(
                    "MaxOpenConnections", PostgresSettings.MIN_CONNECTIONS, 1000)
            .withDefault(50)
            .help("Keep it below the server's max_connections.");

    private HistorianSection() {}

    static HistorianSettings read(Settings section, boolean sound, Problems problems) {
        HistorianSettings.Type type = type(section.get(TYPE).strip(), problems);
        String path = section.get(PATH).strip();
        if (path.chars().anyMatch(Character::isISOControl)) {
            problems.error("Historian:Path", "The path holds a control character: write each backslash twice");
        }
        String host = section.get(HOST).strip().toLowerCase(Locale.ROOT).replaceFirst("^\\[(.*)]$", "$1");
        if (!host.matches("[\\w.-]+|[\\p{XDigit}.]*(:[\\p{XDigit}.]*){2,7}")) {
            problems.error(
                    "Historian:Host", "Give a name or an IP address alone: Port and Database have their own keys");
        }
        String username = section.find(USERNAME).orElse("").strip();
        if (username.isEmpty() && type == HistorianSettings.Type.TIMESCALE_DB) {
            problems.error("Historian:Username", "TimescaleDB needs a user");
        }
        return new HistorianSettings(
                type,
                path,
                new PostgresSettings(
                        new PostgresSettings.Address(
                                host,
                                section.get(PORT),
                                section.get(DATABASE).strip(),
                                section.get(SSL_MODE),
                                username),
                        section.find(PASSWORD).orElse(""),
                        section.get(CHUNK_INTERVAL),
                        section.get(HOT_WINDOW),
                        section.get(MAX_CONNECTIONS)),
                sound);
    }

    private static HistorianSettings.Type type(String typed, Problems problems) {
        for (HistorianSettings.Type type : HistorianSettings.Type.values()) {
            if (type.label().equalsIgnoreCase(typed)) {
                return type;
            }
        }
        List<String> known = Arrays.stream(HistorianSettings.Type.values())
                .map(HistorianSettings.Type::label)
                .toList();
        problems.error(
                "Historian:Type",
                Names.unknown(
                        "historian " + typed + ": use Embedded, or TimescaleDB for any PostgreSQL", typed, known));
        return HistorianSettings.Type.EMBEDDED;
    }

    /** A section that is not known may be this one, misspelt. */
    static boolean castsDoubt(Problem problem) {
        String path = problem.path().toLowerCase(Locale.ROOT);
        return problem.error()
                && (!path.contains(":") || (path.startsWith("historian:") && !path.startsWith("historian:retention")));
    }
}
