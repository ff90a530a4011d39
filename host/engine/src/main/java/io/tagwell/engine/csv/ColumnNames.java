package io.tagwell.engine.csv;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** What the names in a header mean, and the names of a wide table's columns, which must mean the same when read. */
public final class ColumnNames {
    /** Joins a topic and a field, since no topic has one. */
    static final char JOINT = '#';

    static final String QUALITY_SUFFIX = JOINT + "quality";

    private static final Pattern PUNCTUATION = Pattern.compile("[\\s_.-]+");
    private static final Set<String> TIME = Set.of("time", "timestamp", "datetime", "date", "ts", "zeit", "datum");
    private static final Pattern OF_TIME = Pattern.compile("(?i)time|date|stamp|epoch|zeit|datum|fecha|heure|hora");
    private static final Pattern CLOCK = Pattern.compile("(?i)(?<![a-z])(time|(uhr)?zeit|heure|h?ora|tijd)(?![a-z])");
    private static final Pattern FIELD = Pattern.compile("(field|tag|metric|sensor|variable|var|signal|series|point"
            + "|channel|measurement|parameter|item)(name|id|path)?|name");
    private static final Set<String> VALUE = Set.of("value", "val", "varvalue", "tagvalue", "reading", "wert");

    /** What a column is, beside a column of values. */
    enum Role {
        TOPIC,
        FIELD,
        VALUE,
        QUALITY,
        NONE
    }

    private ColumnNames() {}

    private static String plain(String name) {
        return PUNCTUATION.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
    }

    static boolean isTime(String name) {
        return TIME.contains(plain(name));
    }

    static boolean speaksOfTime(String name) {
        return OF_TIME.matcher(name).find() || isTime(name);
    }

    static boolean isTimeOfDay(String name) {
        return CLOCK.matcher(name).find();
    }

    static Role role(String name) {
        String plain = plain(name);
        return switch (plain) {
            case "topic" -> Role.TOPIC;
            case "quality" -> Role.QUALITY;
            default -> VALUE.contains(plain) ? Role.VALUE : FIELD.matcher(plain).matches() ? Role.FIELD : Role.NONE;
        };
    }

    /** A column is named by its field. Where that would not be enough, all are named {@code topic#field}. */
    public static List<String> ofWideTable(List<CsvFile.SeriesName> series) {
        boolean withTopics = needTopics(series);
        return series.stream()
                .map(name -> withTopics ? name.topic() + JOINT + name.field() : name.field())
                .toList();
    }

    /** The name of the column that follows a series' values with their quality. */
    public static String ofQuality(String column) {
        return column + QUALITY_SUFFIX;
    }

    static boolean needTopics(List<CsvFile.SeriesName> series) {
        List<String> fields = series.stream().map(CsvFile.SeriesName::field).toList();
        List<Role> roles = fields.stream().map(ColumnNames::role).toList();
        return series.stream().map(CsvFile.SeriesName::topic).distinct().count() > 1
                || roles.contains(Role.TOPIC)
                || (roles.contains(Role.VALUE) && (roles.contains(Role.FIELD) || roles.contains(Role.QUALITY)))
                || fields.stream()
                        .anyMatch(field -> field.indexOf(JOINT) >= 0
                                || field.equalsIgnoreCase("time")
                                || (field.equalsIgnoreCase("value") && !field.equals("value")));
    }
}
