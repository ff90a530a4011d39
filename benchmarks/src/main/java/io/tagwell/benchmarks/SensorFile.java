package io.tagwell.benchmarks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The numbers in a sensor log: a header, then a time and a cell for each sensor, without quotes.
 *
 * @param topic its path; files that are named by their date alone continue one topic, their folder's
 */
record SensorFile(String topic, List<Row> rows) {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("[yyyy-MM-dd][dd.MM.yyyy] HH:mm[:ss]");
    private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?([eE][-+]?\\d+)?");

    /** @param numbers by field, as JSON writes them */
    record Row(long epochSecond, Map<String, String> numbers) {}

    static List<SensorFile> readAll(Path folder) throws IOException {
        List<SensorFile> all = new ArrayList<>();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(each -> each.toString().endsWith(".csv"))
                    .sorted()
                    .toList()) {
                all.add(read(file, folder.relativize(file).toString().replaceFirst("(/\\d+)?\\.csv$", "")));
            }
        }
        if (all.isEmpty()) {
            throw new IOException("There is no .csv file in " + folder);
        }
        return all;
    }

    private static SensorFile read(Path file, String topic) throws IOException {
        List<String> lines = Files.readAllLines(file, ISO_8859_1).stream()
                .filter(line -> !line.isBlank())
                .toList();
        String separator =
                Stream.of("\t", ";").filter(lines.get(0)::contains).findFirst().orElse(",");
        String[] fields = lines.get(0).split(separator, -1);
        List<Row> rows = new ArrayList<>();
        for (String line : lines.subList(1, lines.size())) {
            String[] cells = line.split(separator, -1);
            Map<String, String> numbers = new LinkedHashMap<>();
            for (int i = 1; i < Math.min(cells.length, fields.length); i++) {
                String cell = cells[i].replace(',', '.');
                if (NUMBER.matcher(cell).matches()) {
                    numbers.put(fields[i].replaceAll("\\W+", "_"), cell);
                }
            }
            try {
                rows.add(new Row(LocalDateTime.parse(cells[0], TIME).toEpochSecond(ZoneOffset.UTC), numbers));
            } catch (DateTimeParseException e) {
                throw new IOException(file + " has a line that does not start with a time: " + line, e);
            }
        }
        return new SensorFile(topic, rows);
    }
}
