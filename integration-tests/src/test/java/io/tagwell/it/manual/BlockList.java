package io.tagwell.it.manual;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What {@code blocks.txt} says to do with each block. That file explains its own lines. */
final class BlockList {
    private static final Pattern LINE = Pattern.compile(" +(.+) => (\\w+)(?:: (.+))?");

    enum Use {
        RUN,
        PRELUDE,
        REPLY,
        ENVIRONMENT,
        SKIP
    }

    /** @param detail what a command must print, or why a block is skipped */
    record Entry(Block block, Use use, String detail) {}

    private final List<Entry> entries = new ArrayList<>();
    private final List<String> faults = new ArrayList<>();

    BlockList(List<Block> blocks) throws IOException {
        String page = "";
        for (String line : read()) {
            Matcher entry = LINE.matcher(line);
            if (entry.matches()) {
                add(page, entry, blocks);
            } else if (!line.isBlank() && !line.startsWith("#")) {
                page = line;
            }
        }
        for (Block block : blocks) {
            if (!Configurations.isOne(block)
                    && entries.stream().noneMatch(entry -> entry.block().equals(block))) {
                faults.add(block + " is not listed: " + block.oneLine());
            }
        }
    }

    /** In the order of the file. */
    List<Entry> with(Use... uses) {
        return entries.stream()
                .filter(entry -> List.of(uses).contains(entry.use()))
                .toList();
    }

    List<String> faults() {
        return faults;
    }

    private void add(String page, Matcher line, List<Block> blocks) {
        String start = line.group(1);
        Use use = Use.valueOf(line.group(2).toUpperCase(Locale.ROOT));
        String detail = line.group(3) == null ? "" : line.group(3);
        List<Block> meant = blocks.stream()
                .filter(block -> block.page().equals(page) && block.oneLine().startsWith(start))
                .toList();
        if (meant.size() != 1) {
            faults.add(page + " has " + meant.size() + " blocks that start with: " + start);
        } else if (use == Use.SKIP && detail.isBlank()) {
            faults.add(meant.get(0) + " is skipped without a reason");
        } else {
            entries.add(new Entry(meant.get(0), use, detail));
        }
    }

    private static List<String> read() throws IOException {
        try (InputStream in = BlockList.class.getResourceAsStream("blocks.txt")) {
            return new String(in.readAllBytes(), UTF_8).lines().toList();
        }
    }
}
