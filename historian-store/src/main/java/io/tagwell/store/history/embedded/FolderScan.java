package io.tagwell.store.history.embedded;

import io.tagwell.store.disk.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a start finds in the folder, once it has cleared away what a crash left. */
record FolderScan(List<SealedFile> files, List<SealedFile> damaged, OptionalLong mark) {
    static final String TEMPORARY = ".tmp";
    static final String DAMAGED = ".damaged";
    static final String MARK = "v" + SealedFile.FORMAT + "_sealed_through_";

    private static final Pattern MARK_NAME = Pattern.compile(MARK + "(\\d{1,19})");
    private static final Pattern VERSIONED_NAME = Pattern.compile("v(\\d{1,9})_");

    static FolderScan of(Disk disk, Path folder) throws IOException {
        disk.createDirectories(folder);
        // A killed process may have renamed a file and not synced the folder. The journal is about to trust it.
        disk.syncFolder(folder);
        List<SealedFile> found = new ArrayList<>();
        List<SealedFile> damaged = new ArrayList<>();
        List<Path> leftovers = new ArrayList<>();
        TreeMap<Long, Path> marks = new TreeMap<>();
        for (Path path : disk.list(folder)) {
            String name = path.getFileName().toString();
            refuseNewerFormat(path, name);
            Matcher marked = MARK_NAME.matcher(name);
            if (name.endsWith(TEMPORARY)) {
                leftovers.add(path);
            } else if (name.endsWith(DAMAGED)) {
                SealedFile.parse(name.substring(0, name.length() - DAMAGED.length()))
                        .ifPresent(damaged::add);
            } else if (marked.matches()) {
                marks.put(Long.parseLong(marked.group(1)), path);
            } else {
                SealedFile.parse(name).ifPresent(found::add);
            }
        }
        Map.Entry<Long, Path> newestMark = marks.pollLastEntry();
        leftovers.addAll(marks.values());
        List<SealedFile> current = withoutReplaced(found, replaced -> leftovers.add(folder.resolve(replaced.name())));
        for (Path leftover : leftovers) {
            disk.delete(leftover);
        }
        if (current.size() < found.size()) {
            // Or a replaced file could come back after the one that replaced it has expired.
            disk.syncFolder(folder);
        }
        return new FolderScan(
                current, damaged, newestMark == null ? OptionalLong.empty() : OptionalLong.of(newestMark.getKey()));
    }

    private static List<SealedFile> withoutReplaced(List<SealedFile> found, Consumer<SealedFile> replaced) {
        TreeMap<Long, SealedFile> sampleFiles = new TreeMap<>();
        TreeMap<Long, SealedFile> archives = new TreeMap<>();
        found.sort(Comparator.comparingLong(file -> -file.place().generation()));
        for (SealedFile file : found) {
            TreeMap<Long, SealedFile> byFirst = file.place().archive() ? archives : sampleFiles;
            Map.Entry<Long, SealedFile> nearest =
                    byFirst.floorEntry(file.place().last());
            if (nearest != null
                    && nearest.getValue().place().last() >= file.place().first()) {
                replaced.accept(file);
            } else {
                byFirst.put(file.place().first(), file);
            }
        }
        return Stream.concat(sampleFiles.values().stream(), archives.values().stream())
                .toList();
    }

    private static void refuseNewerFormat(Path path, String name) throws IOException {
        Matcher versioned = VERSIONED_NAME.matcher(name);
        if (versioned.lookingAt() && Integer.parseInt(versioned.group(1)) > SealedFile.FORMAT) {
            throw new IOException("The history file " + path + " has format " + versioned.group(1)
                    + ", and this Tagwell reads format " + SealedFile.FORMAT
                    + ". Use the newer Tagwell that wrote it.");
        }
    }

    long highest(ToLongFunction<SealedFile.Place> number) {
        return Stream.concat(files.stream(), damaged.stream())
                .map(SealedFile::place)
                .mapToLong(number)
                .max()
                .orElse(0);
    }
}
