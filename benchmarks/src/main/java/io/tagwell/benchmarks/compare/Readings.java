package io.tagwell.benchmarks.compare;

import java.util.List;
import java.util.stream.IntStream;

/**
 * Devices that each report ten sensors once a second, numbered in the order of time. A sensor is noise on a slow ramp,
 * with two decimals.
 */
record Readings(String plant, int devices) {
    static final List<String> FIELDS = List.of(
            "temperature", "pressure", "flow", "level", "speed", "amperes", "volts", "watts", "vibration", "humidity");

    private static final long START = 1_704_067_200;

    String topic(int reading) {
        return plant + "/device" + reading % devices;
    }

    void appendJson(StringBuilder json, int reading) {
        json.append("{\"ts\":").append(START + reading / devices);
        for (int field = 0; field < FIELDS.size(); field++) {
            appendValue(json.append(",\"").append(FIELDS.get(field)).append("\":"), reading, field);
        }
        json.append('}');
    }

    /** How many batches these readings make, if each has up to so many of one device. */
    int batches(int from, int to, int size) {
        return (to - from) / (devices * size) * devices + Math.min(devices, (to - from) % (devices * size));
    }

    /** The readings in one of those batches. */
    IntStream batch(int from, int to, int size, int number) {
        int first = from + number / devices * devices * size + number % devices;
        int end = Math.min(to, first + size * devices);
        return IntStream.iterate(first, reading -> reading < end, reading -> reading + devices);
    }

    /** As line protocol, with times in seconds. */
    String lines(IntStream readings) {
        int[] all = readings.toArray();
        StringBuilder lines = new StringBuilder(all.length * 180);
        for (int reading : all) {
            lines.append(plant).append(",device=device").append(reading % devices);
            for (int field = 0; field < FIELDS.size(); field++) {
                lines.append(field == 0 ? ' ' : ',').append(FIELDS.get(field)).append('=');
                appendValue(lines, reading, field);
            }
            lines.append(' ').append(START + reading / devices).append('\n');
        }
        return lines.toString();
    }

    /** Of one series, among the readings before this one. */
    Total total(int device, int field, int before) {
        long count = 0;
        long sum = 0;
        for (int reading = device; reading < before; reading += devices) {
            count++;
            sum += hundredths(reading, field);
        }
        return new Total(count, sum / 100.0);
    }

    private void appendValue(StringBuilder text, int reading, int field) {
        int hundredths = hundredths(reading, field);
        text.append(hundredths / 100)
                .append('.')
                .append((char) ('0' + hundredths / 10 % 10))
                .append((char) ('0' + hundredths % 10));
    }

    private int hundredths(int reading, int field) {
        long mixed = (reading * 10L + field) * 0x9E3779B97F4A7C15L;
        int noise = (int) (((mixed ^ (mixed >>> 29)) * 0xBF58476D1CE4E5B9L) >>> 40) % 200;
        return 1000 + noise + (reading / devices / 10 + reading % devices * 7 + field * 700) % 8000;
    }
}
