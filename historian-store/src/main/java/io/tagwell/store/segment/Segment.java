package io.tagwell.store.segment;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One file of a log, with the records in {@code (after, through]}. All that is needed to read it is in its name, so
 * damage to any of its bytes costs only the records that lay there.
 */
public final class Segment {
    static final String SUFFIX = ".log";
    private static final Pattern NAME =
            Pattern.compile("(\\d{10})-(\\d{1,18})-(\\d{1,18})-(\\p{XDigit}{16})-(\\p{XDigit}{16})"
                    + "(?:-(\\d{10})-(\\d{1,9}))?\\.log");

    private final Path folder;
    private final long number;
    private final long previousTail;
    private final long after;
    private final long epoch;
    private final long salt;
    private final Span span;
    private final Set<Long> damageEnds = ConcurrentHashMap.newKeySet(0);
    private volatile long length;
    private volatile long through;
    private volatile boolean replaced;

    /** A thinned segment stands for the numbers up to {@code last}, and supersedes those of earlier generations. */
    private record Span(long last, int generation) {}

    /**
     * @param previousTail the last sequence of the segment before. Frames past it in that file were abandoned.
     * @param after the same, or far ahead of it if this segment begins an epoch
     */
    Segment(Path folder, long number, long previousTail, long after, long epoch, long salt) {
        this(folder, number, previousTail, after, epoch, salt, new Span(number, 0));
    }

    private Segment(Path folder, long number, long previousTail, long after, long epoch, long salt, Span span) {
        this.span = span;
        this.folder = folder;
        this.number = number;
        this.previousTail = previousTail;
        this.after = after;
        this.epoch = epoch;
        this.salt = salt;
        this.through = after;
    }

    static Segment named(Path folder, String name) throws IOException {
        Matcher parts = NAME.matcher(name);
        if (!parts.matches()) {
            throw new IOException(folder.resolve(name) + " is not named as this Tagwell names its files."
                    + " If a newer Tagwell wrote it, use that one; otherwise move the file out of the folder.");
        }
        return new Segment(
                folder,
                Long.parseLong(parts.group(1)),
                Long.parseLong(parts.group(2)),
                Long.parseLong(parts.group(3)),
                Long.parseUnsignedLong(parts.group(4), 16),
                Long.parseUnsignedLong(parts.group(5), 16),
                parts.group(6) == null
                        ? new Span(Long.parseLong(parts.group(1)), 0)
                        : new Span(Long.parseLong(parts.group(6)), Integer.parseInt(parts.group(7))));
    }

    static Segment inPlaceOf(List<Segment> old, long salt) {
        Segment first = old.get(0);
        int generation =
                old.stream().mapToInt(each -> each.span.generation).max().orElseThrow() + 1;
        Span span = new Span(old.get(old.size() - 1).span.last, generation);
        return new Segment(first.folder, first.number, first.previousTail, first.after, first.epoch, salt, span);
    }

    String stem() {
        return String.format(Locale.ROOT, "%010d-%d-%d-%016x-%016x", number, previousTail, after, epoch, salt)
                + (isThinned() ? String.format(Locale.ROOT, "-%010d-%d", span.last, span.generation) : "");
    }

    public Path file() {
        return folder.resolve(stem() + SUFFIX);
    }

    /** Where the owner may keep what it derives from the segment. The file goes when the segment goes, or is damaged. */
    public Path indexFile() {
        return folder.resolve(stem() + ".idx");
    }

    long number() {
        return number;
    }

    /** The number of the segment after this one. */
    long nextNumber() {
        return span.last + 1;
    }

    int generation() {
        return span.generation;
    }

    public boolean isThinned() {
        return span.generation > 0;
    }

    public boolean isBefore(Segment other) {
        return number < other.number;
    }

    /** Whether this follows the other with no gap, in the same epoch. */
    public boolean continues(Segment other) {
        return number == other.nextNumber() && epoch == other.epoch && after == other.through;
    }

    boolean isReplaced() {
        return replaced;
    }

    /** Call once the chain has the new segment, and before this one's file goes. */
    void markReplaced() {
        replaced = true;
    }

    long previousTail() {
        return previousTail;
    }

    public long after() {
        return after;
    }

    public long through() {
        return through;
    }

    public long epoch() {
        return epoch;
    }

    public long salt() {
        return salt;
    }

    public long length() {
        return length;
    }

    public Place start() {
        return new Place(0, after);
    }

    public boolean isEmpty() {
        return through == after;
    }

    /** How many damaged stretches have been met in it since the log was opened. */
    public int damageCount() {
        return damageEnds.size();
    }

    /** True the first time. A stretch is known by its end, which is the same wherever a scan enters it. */
    boolean noteDamage(long end) {
        return damageEnds.add(end);
    }

    /** The length is set first, so that whoever sees a sequence also sees the bytes that hold it. */
    void extend(long newLength, long newThrough) {
        length = newLength;
        through = newThrough;
    }
}
