package io.tagwell.store.history.file;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.sun.management.ThreadMXBean;
import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.fuzz.Inputs;
import io.tagwell.store.disk.ReadableFile;
import io.tagwell.store.disk.SimulatedDisk;
import io.tagwell.store.disk.WritableFile;
import io.tagwell.store.history.SeriesNames;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** The input damages a Parquet file. Reading it reports the damage or gives the very same samples, in little memory. */
class HistoryFileFuzzTest {

    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final Path FILE = Path.of("/history/file");
    private static final Selection EVERYTHING = new Selection() {
        @Override
        public boolean overlaps(Extent extent) {
            return true;
        }

        @Override
        public long from(int series) {
            return Long.MIN_VALUE;
        }

        @Override
        public long to(int series) {
            return Long.MAX_VALUE;
        }
    };
    private static final FileOutput.Written WRITTEN;
    private static final byte[] CONTENT;
    private static final List<String> SAMPLES;

    static {
        SimulatedDisk disk = new SimulatedDisk(1);
        try {
            disk.createDirectories(FILE.getParent());
            try (WritableFile file = disk.create(FILE)) {
                WRITTEN = write(file);
            }
            CONTENT = disk.content(FILE);
            SAMPLES = read(CONTENT);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Stream<byte[]> seeds() throws IOException {
        String times;
        try (ReadableFile file = open(CONTENT)) {
            times = "%04x"
                    .formatted(ParquetFooter.read(file, WRITTEN).groups().get(0).offsets()[FileColumn.TIME.ordinal()]);
        }
        // The last two make a page's header claim a field of 96 MB, and structures within structures.
        return Inputs.hex(
                "0005 01 00",
                "0040 02 ffff",
                "0300 ff",
                times + "07 5c 5c 18 8080802e",
                times + "fe" + "fc".repeat(254));
    }

    @MethodSource("seeds")
    @FuzzTest
    void fuzz(byte[] input) throws IOException {
        byte[] damaged = Inputs.damage(CONTENT, input);
        long before = THREADS.getCurrentThreadAllocatedBytes();
        try {
            assertThat(read(damaged)).isEqualTo(SAMPLES);
        } catch (DamagedFileException reported) {
            assertThat(reported.getMessage()).isNotBlank();
        }
        assertThat(THREADS.getCurrentThreadAllocatedBytes() - before).isLessThan(64 << 20);
    }

    private static FileOutput.Written write(WritableFile file) throws IOException {
        List<Value> values = List.of(
                Value.of(1.5), Value.of(7L), Value.TRUE, Value.of("on"), Value.NULL, Value.ofBytes(new byte[2]));
        Samples samples = new Samples(12);
        FileOutput output = new FileOutput(file, () -> false);
        SeriesNames names = new SeriesNames() {
            @Override
            public String topic(int series) {
                return "plant";
            }

            @Override
            public String field(int series) {
                return "field" + series;
            }
        };
        SampleFileWriter writer = new SampleFileWriter(output, new Layout(16), names, 1, () -> false);
        for (int row = 0; row < 12; row++) {
            samples.add(row / 9, 1_800_000_000_000_000L + row, values.get(row % values.size()), Quality.GOOD);
            writer.add(samples, row);
        }
        writer.finish();
        return output.finish().orElseThrow();
    }

    private static ReadableFile open(byte[] content) throws IOException {
        SimulatedDisk disk = new SimulatedDisk(1);
        disk.createDirectories(FILE.getParent());
        disk.replace(FILE, content);
        return disk.read(FILE);
    }

    private static List<String> read(byte[] content) throws IOException {
        List<String> rows = new ArrayList<>();
        try (ReadableFile file = open(content)) {
            Footer footer = ParquetFooter.read(file, WRITTEN);
            for (RowGroup group : footer.groups()) {
                Samples samples = new RowGroupReader(file, group).read(EVERYTHING);
                IntStream.range(0, samples.size())
                        .forEach(row -> rows.add(samples.series(row) + " " + samples.time(row) + " "
                                + samples.value(row) + " " + samples.quality(row)));
            }
            for (SummaryBlock block : footer.blocks()) {
                rows.add(Summaries.read(file, block).extent().toString());
            }
        }
        return rows;
    }
}
