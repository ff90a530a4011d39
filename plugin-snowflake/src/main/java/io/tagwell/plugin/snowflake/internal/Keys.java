package io.tagwell.plugin.snowflake.internal;

import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.destination.Subscription;
import io.tagwell.api.mqtt.BrokerSettings;
import io.tagwell.api.settings.Escaping;
import io.tagwell.api.settings.Problems;
import io.tagwell.api.settings.Setting;
import io.tagwell.api.settings.Settings;
import io.tagwell.api.settings.Template;
import io.tagwell.http.Url;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The destination's settings. None is declared required, so that {@link #validate} can name all that are missing at once. */
final class Keys {
    static final Setting<String> ACCOUNT = Setting.text("AccountIdentifier")
            .address()
            .help("Required. myorg-myaccount, myorg.myaccount, a locator such as xy12345.eu-west-1, or the"
                    + " account's URL.");
    static final Setting<String> USER =
            Setting.text("User").help("Required. It signs in by key pair, with its default role.");
    static final Setting<String> PRIVATE_KEY = Setting.text("PrivateKey")
            .administratorOnly()
            .secret()
            .multiline()
            .help("Required. The user's RSA key, of at least 2,048 bits: PEM text, or a PEM file's path.");
    static final Setting<String> PASSPHRASE =
            Setting.text("PrivateKeyPassphrase").secret().help("For an encrypted key.");
    static final Setting<String> URL = Setting.text("Url")
            .advanced()
            .address()
            .help("For signing in, in place of https://<account>.snowflakecomputing.com. http:// is refused,"
                    + " except on this machine.");
    static final Setting<Duration> REQUEST_TIMEOUT = Setting.duration(
                    "RequestTimeout", Duration.ofMillis(100), Duration.ofMinutes(5))
            .advanced()
            .withDefault(Duration.ofSeconds(30))
            .help("How long Snowflake may be silent.");
    static final Setting<Duration> COMMIT_TIMEOUT = Setting.duration(
                    "CommitTimeout", Duration.ofMillis(100), Duration.ofHours(1))
            .advanced()
            .withDefault(Duration.ofMinutes(5))
            .help("How long a batch may stay uncommitted before its channels are opened anew.");

    private static final String EITHER = " Required, on the destination or on each subscription.";
    static final Setting<String> DATABASE = Setting.text("Database").help("The pipe's database." + EITHER);
    static final Setting<String> SCHEMA = Setting.text("Schema").help("The pipe's schema." + EITHER);
    static final Setting<String> PIPE =
            Setting.text("Pipe").help("A table's default pipe is <TABLE>-STREAMING." + EITHER);
    static final Setting<Template> CHANNEL = Setting.template("Channel", Escaping.NAME)
            .cutAt(255)
            .help("The channel, with tokens. It is upper-cased and cut at 255 characters. ELASTIC is refused."
                    + EITHER);

    static final List<Setting<?>> SUBSCRIPTION = List.of(DATABASE, SCHEMA, PIPE, CHANNEL);
    static final List<Setting<?>> DESTINATION = List.of(
            ACCOUNT,
            USER,
            PRIVATE_KEY,
            PASSPHRASE,
            DATABASE,
            SCHEMA,
            PIPE,
            CHANNEL,
            URL,
            BrokerSettings.CA_CERTIFICATE,
            REQUEST_TIMEOUT,
            COMMIT_TIMEOUT);

    private Keys() {}

    /** The subscription's own value, else the destination's. */
    static <T> Optional<T> inherited(Setting<T> key, Settings destination, Subscription subscription) {
        return given(subscription.settings(), key).or(() -> given(destination, key));
    }

    private static <T> Optional<T> given(Settings settings, Setting<T> key) {
        return settings.find(key)
                .filter(value -> !(value instanceof Template template ? template.text() : value.toString()).isBlank());
    }

    static void validate(DestinationSetup setup, Problems problems) {
        Settings settings = setup.settings();
        Stream.of(ACCOUNT, USER, PRIVATE_KEY)
                .filter(key -> given(settings, key).isEmpty())
                .forEach(key -> problems.error(key.key(), "Required"));
        for (Setting<?> key : SUBSCRIPTION) {
            if (setup.subscriptions().stream()
                    .anyMatch(each -> inherited(key, settings, each).isEmpty())) {
                problems.error(key.key(), "Required, on the destination or on each subscription");
            }
        }
        settings.given(ACCOUNT).ifPresent(text -> problems.parsed(ACCOUNT.key(), () -> Account.parse(text)));
        settings.given(URL)
                .flatMap(text -> problems.parsed(URL.key(), () -> Url.parse(text)))
                .filter(Url::isExposed)
                .ifPresent(url ->
                        problems.error(URL.key(), "The sign-in would cross the network unencrypted. Write https://."));
        for (Subscription subscription : setup.subscriptions()) {
            String path = (given(subscription.settings(), CHANNEL).isPresent()
                            ? "Subscriptions:" + subscription.name() + ":"
                            : "")
                    + "Channel";
            inherited(CHANNEL, settings, subscription).ifPresent(channel -> {
                if (!channel.literalText().matches("[A-Za-z0-9._-]*")) {
                    problems.error(path, "A channel's name has letters, digits, dots, underscores and hyphens");
                } else if (channel.text().equalsIgnoreCase(ChannelId.ELASTIC)) {
                    problems.error(
                            path, "ELASTIC is Snowflake's channel without order or offsets. Choose another name.");
                }
            });
        }
    }
}
