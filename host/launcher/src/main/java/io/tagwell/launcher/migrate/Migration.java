package io.tagwell.launcher.migrate;

import static io.tagwell.launcher.migrate.LenientJson.child;
import static io.tagwell.launcher.migrate.LenientJson.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.launcher.deploy.Durable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Takes a Bridge folder into a home. It reads everything before it writes anything, and changes nothing in the folder. */
public final class Migration {
    private static final String MODELS = "config/model/";
    /** Enough to keep a world's file within the home. The hub's own, narrower rule is checked afterwards. */
    private static final Pattern PATH_PART = Pattern.compile("[\\p{L}\\p{N}_][^/\\\\:\\p{Cntrl}]{0,60}");

    private static final DefaultPrettyPrinter LAYOUT = new DefaultPrettyPrinter(Separators.createDefaultInstance()
                    .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                    .withArrayEmptySeparator(""))
            .withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE);

    private final Path home;
    private final Report report = new Report();

    private Migration(Path home) {
        this.home = home;
    }

    /** @throws IOException with a message for the operator, if the folder's two files cannot be read */
    public static Report run(Path folder, Path home) throws IOException {
        Migration migration = new Migration(home.toAbsolutePath().normalize());
        migration.take(BridgeFolder.read(folder.toAbsolutePath().normalize(), migration.home, migration.report));
        return migration.report;
    }

    private void take(BridgeFolder folder) throws IOException {
        JsonNode bridges = child(LenientJson.object(folder.bridge()), "bridges");
        if (!bridges.isObject()) {
            throw new IOException(folder.bridge()
                    + (bridges.isArray()
                            ? " has a Bridges list, from before Timebase 2.0. Convert it to a bridges map first."
                            : " has no bridges map."));
        }
        Map<String, byte[]> files = new LinkedHashMap<>();
        for (Map.Entry<String, WorldDraft> world :
                worlds(bridges, folder.descriptions()).entrySet()) {
            String model = LenientJson.MAPPER
                    .writer(LAYOUT)
                    .writeValueAsString(world.getValue().model());
            files.put(world.getKey(), (model + "\n").getBytes(UTF_8));
        }
        if (folder.settings() == null) {
            report.done("There is no " + BridgeFolder.SETTINGS + " in the folder, so none was taken.");
        } else if (!LenientJson.object(folder.settings()).isEmpty()) {
            files.put("config/" + BridgeFolder.SETTINGS, LenientJson.bytes(folder.settings()));
        }
        // Last, so that a running hub has the models when it starts the destinations.
        files.put("config/" + BridgeFolder.BRIDGE, LenientJson.bytes(folder.bridge()));
        for (Map.Entry<String, byte[]> file : files.entrySet()) {
            place(file.getKey(), file.getValue());
        }
        report.todo(
                "Bring the plant's data in, since Atlas cannot be read: add a source to config/bridge.config, or point"
                        + " the devices at the hub. A property reads the field of its own short name unless you give it a field.");
        report.todo("Copy from Atlas each instance's label and static values, where rows or tokens need them.");
        report.todo("Stop Bridge before you start the hub, or both will write to the same destinations.");
    }

    /** By file. A description does not name its world, so each world gets all of them. */
    private Map<String, WorldDraft> worlds(JsonNode bridges, Map<String, JsonNode> descriptions) {
        Map<String, WorldDraft> worlds = new TreeMap<>();
        Function<String, WorldDraft> draft =
                file -> new WorldDraft(descriptions, line -> report.todo("In " + file + ", " + line));
        bridges.forEachEntry((id, record) -> child(child(record, "config"), "Subscriptions")
                .forEachEntry((name, subscription) -> {
                    if (text(subscription, "Mode").equalsIgnoreCase("Topic")) {
                        return;
                    }
                    String branch = text(subscription, "Branch").isEmpty() ? "main" : text(subscription, "Branch");
                    String domain = text(subscription, "Domain").isEmpty() ? "default" : text(subscription, "Domain");
                    if (Stream.concat(Stream.of(branch.split("/", 8)), Stream.of(domain))
                            .allMatch(part -> PATH_PART.matcher(part).matches())) {
                        worlds.computeIfAbsent(MODELS + branch + "/" + domain + ".json", draft)
                                .add(subscription);
                    } else {
                        report.todo("Give the subscription " + name + " of " + id
                                + " a Branch and a Domain that can name a file. It has no model.");
                    }
                }));
        if (worlds.isEmpty() && !descriptions.isEmpty()) {
            worlds.computeIfAbsent(MODELS + "main/default.json", draft);
        }
        return worlds;
    }

    /** Where the home has work of its own under this name, the content goes beside it, under one that the hub ignores. */
    private void place(String name, byte[] content) throws IOException {
        String target = name;
        for (int n = 1; !isFree(home.resolve(target), content); n++) {
            target = name + ".migrated" + (n == 1 ? "" : "-" + n);
        }
        Path file = home.resolve(target);
        if (holds(file, content)) {
            report.done(target + " is there already.");
        } else {
            Path folder = Durable.createFolders(requireNonNull(file.getParent()));
            // A temporary file is its owner's alone, as one with passwords must be.
            Path written = Files.write(Files.createTempFile(folder, ".migrating", ".tmp"), content);
            Durable.move(written, file);
            report.done("Wrote " + target + ".");
        }
        if (!target.equals(name)) {
            report.todo("The home has its own " + name + ", which was left as it is. Copy what you want into it from "
                    + target + ".");
        }
    }

    private static boolean isFree(Path file, byte[] content) throws IOException {
        return !Files.exists(file, LinkOption.NOFOLLOW_LINKS) || holds(file, content) || isUnused(file);
    }

    private static boolean holds(Path file, byte[] content) throws IOException {
        return Files.isRegularFile(file)
                && Files.size(file) == content.length
                && Arrays.equals(Files.readAllBytes(file), content);
    }

    /** As a first start leaves it: one line of comment at most, and no setting or record. */
    private static boolean isUnused(Path file) throws IOException {
        if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS) || Files.size(file) > 1024) {
            return false;
        }
        return new String(Files.readAllBytes(file), UTF_8)
                .replaceFirst("^//.* read at once\\.", "")
                .replaceAll("\\s|\"(brokers|sources|bridges)\":\\s*\\{\\s*},?", "")
                .equals("{}");
    }
}
