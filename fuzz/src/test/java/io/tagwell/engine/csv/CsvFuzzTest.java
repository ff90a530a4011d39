package io.tagwell.engine.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.tagwell.api.value.Value;
import io.tagwell.fuzz.Inputs;
import io.tagwell.store.table.Column;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** The first line is the date format. A file that passes its check can be read, and its export imports as the same samples. */
class CsvFuzzTest {

    static Stream<byte[]> seeds() {
        return Inputs.texts(
                "\nPlant report\nDate;Time;Level;State\n;;m;\n31.01.2024;10:00:00;1.234,5;on\n27.10.2024;14:30;n/a;\"a;b\"\n",
                "\ntime,topic,field,value,quality\n2024-01-01T00:00:00Z,a/b,x,1e3,Good\n1700000000,a/b,y,'007,500\n20240101T1000,c,z,base64:AA==,Bad\n",
                "MM/dd/yyyy\nts\ta\tb\n1/2/2024 1:05 PM\ttrue\t[1]\n3 Feb 2024\t-5\tjson:1\n",
                "excel\nZeit|wert\n45000,5|1 000\n",
                "uuuu'x'DDD[ HH]\ntime,a#b,a#b#quality\n2024x100 10,NaN,Good\n");
    }

    @MethodSource("seeds")
    @FuzzTest
    void fuzz(byte[] input) throws IOException {
        int line = new String(input, ISO_8859_1).indexOf('\n');
        String format = line > 0 ? new String(input, 0, line, UTF_8) : null;
        CsvFile file;
        try {
            file = check(Arrays.copyOfRange(input, line + 1, input.length), format);
        } catch (BadFileException refused) {
            return;
        }
        List<List<Value>> samples = samples(file);
        assertThat(samples(check(export(samples), null))).isEqualTo(samples);
    }

    private static CsvFile check(byte[] content, String format) throws IOException {
        return CsvFile.check(
                () -> new ByteArrayInputStream(content),
                new CsvOptions(ZoneId.of("Europe/Berlin"), format, UTF_8, null));
    }

    private static List<List<Value>> samples(CsvFile file) throws IOException {
        List<CsvFile.SeriesName> names = file.series();
        List<List<Value>> samples = new ArrayList<>();
        file.read((series, time, value, quality) -> {
            CsvFile.SeriesName name = names.get(series);
            samples.add(List.of(
                    Value.of(time),
                    Value.of(name.topic().isEmpty() ? "plant" : name.topic()),
                    Value.of(name.field()),
                    value,
                    Value.of((long) quality)));
        });
        return samples;
    }

    private static byte[] export(List<List<Value>> samples) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        CsvTable table = new CsvTable(
                Stream.of("time", "topic", "field", "value", "quality")
                        .map(name -> new Column(name, name.equals("time") ? Column.Type.TIME : Column.Type.TEXT))
                        .toList(),
                out);
        for (List<Value> sample : samples) {
            IntStream.range(0, sample.size()).forEach(column -> table.set(column, sample.get(column)));
            table.endRow();
        }
        table.finish();
        return out.toByteArray();
    }
}
