package io.tagwell.benchmarks.compare;

import io.tagwell.benchmarks.Spread;
import java.util.List;
import java.util.stream.Stream;

/** The races as bars from zero, in SVG. Each race has a scale of its own. */
final class Chart {
    private static final int WIDTH = 800;
    private static final int MARGIN = 16;
    private static final int LEFT = 250;
    private static final int LONGEST = 460;
    private static final int BAR = 15;
    private static final List<String> OURS = List.of("#0b6e8a", "#7cc1d4");
    private static final List<String> THEIRS = List.of("#6b7280", "#c3c8d0");

    private final StringBuilder shapes = new StringBuilder();
    private int top = MARGIN;

    private Chart() {}

    static String of(List<Race> races) {
        Chart chart = new Chart();
        races.forEach(chart::draw);
        chart.text(
                MARGIN,
                "font-size=\"12\"",
                "Dark: this machine's disk. Light: 3 ms added to each sync. A bar is the median, and its line the range.");
        return """
                <svg xmlns="http://www.w3.org/2000/svg" width="%s" height="%s" viewBox="0 0 %1$s %2$s" role="img"
                     font-family="sans-serif" font-size="13" fill="#1f2937">
                <title>Rates of Tagwell and its peers</title>
                <rect width="100%%" height="100%%" fill="#fff"/>
                %s</svg>
                """.formatted(WIDTH, chart.top + BAR + MARGIN, chart.shapes);
    }

    private void draw(Race race) {
        text(MARGIN, "font-weight=\"bold\"", race.work() + ": " + race.unit() + " a second");
        top += BAR + 10;
        double most = race.entries().stream()
                .flatMap(entry -> Stream.of(entry.fast(), entry.slow()))
                .mapToDouble(Spread::most)
                .max()
                .orElseThrow();
        for (Race.Entry entry : race.entries()) {
            text(LEFT - 10, "dy=\"8\" text-anchor=\"end\"", entry.name());
            List<String> colours = race.tagwell().contains(entry) ? OURS : THEIRS;
            bar(entry.fast(), LONGEST / most, colours.get(0));
            bar(entry.slow(), LONGEST / most, colours.get(1));
            top += 8;
        }
        top += 12;
    }

    private void bar(Spread rate, double scale, String colour) {
        long least = LEFT + Math.round(rate.least() * scale);
        long most = LEFT + Math.round(rate.most() * scale);
        shapes.append("<rect x=\"%s\" y=\"%s\" width=\"%s\" height=\"%s\" fill=\"%s\"/>\n"
                .formatted(LEFT, top, Math.round(rate.median() * scale), BAR, colour));
        shapes.append("<path d=\"M%s %sv7m0 -3.5H%sm0 -3.5v7\" stroke=\"#111\" fill=\"none\"/>\n"
                .formatted(least, top + 4, most));
        text(most + 6, "font-size=\"12\"", Spread.format(rate.median()));
        top += BAR + 1;
    }

    private void text(long left, String attributes, String text) {
        shapes.append("<text x=\"%s\" y=\"%s\" %s>%s</text>\n".formatted(left, top + 12, attributes, text));
    }
}
