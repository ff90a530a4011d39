package io.tagwell.engine.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagwell.api.value.Micros;
import io.tagwell.api.value.Quality;
import io.tagwell.api.value.ValueType;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In the tables, a tilde is a line end and an arrow a tab. */
class CsvFileTest {
    private ZoneId zone = ZoneOffset.UTC;
    private String dateFormat;
    private Charset encoding = UTF_8;
    private CsvOptions.DecimalMark decimal;
    private List<String> notes;

    private List<String> read(String text) throws IOException {
        return read(text.replace('~', '\n').replace('→', '\t').getBytes(UTF_8));
    }

    /** Each sample as "time field=value", with its topic and its quality where there is one to speak of. */
    private List<String> read(byte[] bytes) throws IOException {
        CsvFile file = CsvFile.check(() -> new ByteArrayInputStream(bytes), options());
        notes = file.notes();
        List<String> samples = new ArrayList<>();
        file.read((index, time, value, quality) -> {
            CsvFile.SeriesName name = file.series().get(index);
            samples.add(Micros.toInstant(time) + " " + (name.topic().isEmpty() ? "" : name.topic() + ":") + name.field()
                    + "=" + (value.type() == ValueType.TEXT ? "<" + value + ">" : value)
                    + (quality == Quality.GOOD ? "" : "@" + quality));
        });
        return samples;
    }

    private CsvOptions options() {
        return new CsvOptions(zone, dateFormat, encoding, decimal);
    }

    private static String after(char mark, List<String> samples) {
        return samples.stream()
                .map(sample -> sample.substring(sample.indexOf(mark) + 1))
                .collect(Collectors.joining(" "));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "time,a,b~2024-01-31 10:00,1.5,2~2024-01-31 10:01,,3",
                "\uFEFFTIME ; a ; b\r~2024-01-31 10:00 ; 1,5 ; 2\r~\r~ ~;;\r~2024-01-31 10:01;;3\r~",
                "time,a,b\r2024-01-31 10:00,1.5,2\r2024-01-31 10:01,,3",
                "Datum & Uhrzeit→a→b~31.01.2024 10:00→1,5→2→~31.01.2024 10:01→→3→~",
                "sep=|~Aika|a|b~2024-01-31 10:00|1.5|2~2024-01-31 10:01||3",
                "\"time\", \"a\", \"b\"~\"2024-01-31 10:00\", \"1,5\", \"2\"~\"2024-01-31 10:01\", \"\", \"3\"",
                "Time series report,,~Exported,2024-02-01 08:00~Plant,North~~When,a,b~2024-01-31 10:00,1.5,2~2024-01-31 10:01,,3",
                "Site,Pump,Pump~time,a,b~2024-01-31 10:00,1.5,2~2024-01-31 10:01,,3",
                "time,a,b~UTC,°C,m3/h~2024-01-31 10:00,1.5,2~2024-01-31 10:01,,3",
                "When,a,b~,[bar],[K]~2024-01-31 10:00,1.5,2~2024-01-31 10:01,,3",
                "a,b,time~1.5,2,2024-01-31 10:00~,3,2024-01-31 10:01",
                "Date;Time;a;b~31.01.24;10:00;1,5;2~31.01.24;10:01;;3",
                ",a,b~2024-01-31 10:00,1.5,2~2024-01-31 10:01,,3",
                ",time,a,b~0,2024-01-31 10:00,1.5,2~1,2024-01-31 10:01,,3",
                "time,a,b~2024-01-31 10:00,1.5,2~time,a,b~2024-01-31 10:01,,3",
                "Timestamp,Tag Name,Value,Unit~2024-01-31 10:00,a,1.5,K~2024-01-31 10:00,b,2,m~2024-01-31 10:01,b,3,m"
            })
    void theSameSamplesHoweverTheyAreSaved(String text) throws IOException {
        assertThat(read(text))
                .containsExactly("2024-01-31T10:00:00Z a=1.5", "2024-01-31T10:00:00Z b=2", "2024-01-31T10:01:00Z b=3");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2024-02-01T13:04:05.25+01:00 |                      | 2024-02-01T12:04:05.250Z
            2024/2/1 13:04               |                      | 2024-02-01T13:04:00Z
            01.02.2024 13:04:05,5        |                      | 2024-02-01T13:04:05.500Z
            1.2.99                       |                      | 1999-02-01T00:00:00Z
            31/01/2024 24:00             |                      | 2024-02-01T00:00:00Z
            1/31/24 12:04 AM             |                      | 2024-01-31T00:04:00Z
            1-Feb-24 1:04:05 pm          |                      | 2024-02-01T13:04:05Z
            February 1, 2024 13:04 UTC   |                      | 2024-02-01T13:04:00Z
            20240201130405               |                      | 2024-02-01T13:04:05Z
            1706792645                   |                      | 2024-02-01T13:04:05Z
            1706792645250                |                      | 2024-02-01T13:04:05.250Z
            01/02/2024 13:04             | dd/MM/yyyy           | 2024-02-01T13:04:00Z
            01/02/2024 13:04             | MM/DD/YYYY           | 2024-01-02T13:04:00Z
            01/02/2024 13:04             | %d/%m/%Y %H:%M       | 2024-02-01T13:04:00Z
            01/02/2024 11:04             | dd/MM/yyyy hh:mm     | 2024-02-01T11:04:00Z
            02.01.2024                   | mdy                  | 2024-02-01T00:00:00Z
            24/02/01                     | yy/MM/dd             | 2024-02-01T00:00:00Z
            13h04 01022024               | HH'h'mm ddMMyyyy     | 2024-02-01T13:04:00Z
            45323.544502                 | excel                | 2024-02-01T13:04:05Z
            """)
    void timesInTheirSpellings(String cell, String format, String expected) throws IOException {
        dateFormat = format;
        assertThat(read("time;Value~" + cell + ";1")).containsExactly(expected + " value=1");
    }

    @Test
    void aLaterDateShowsTheOrderOfTheEarlier() throws IOException {
        assertThat(read("time,a~01/02/2024,1~13/02/2024,2")).startsWith("2024-02-01T00:00:00Z a=1");
        assertThat(read("time,a~01/02/2024,1~01/13/2024,2")).startsWith("2024-01-02T00:00:00Z a=1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1,234 / 2,5                          | 1.234 2.5
            1.234 / 2,5 / 1.234.567,5            | 1234 2.5 1234567.5
            1,234 / 2.5 / 1 234.5                | 1234 2.5 1234.5
            −1,5 / +2 / 1,234E-3 / ,5            | -1.5 2 0.001234 0.5
            18446744073709551615 / 007           | 18446744073709551615 <007>
            18446744073709551616                 | <18446744073709551616>
            1 / NaN / n/a / #DIV/0! / Shutdown   | 1 null@0 null@0 null@0 <Shutdown>
            EU / NA / 0:1 / 192.168.100.200      | <EU> <NA> <0:1> <192.168.100.200>
            TRUE / '12 / [1,2] / [1 / base64:AA== | true <12> [1,2] <[1> AA==
            """)
    void valuesByTheirColumn(String cells, String expected) throws IOException {
        assertThat(after('=', read("time;a~2024-01-31;" + cells.replace(" / ", "~2024-01-31;"))))
                .isEqualTo(expected);
    }

    @Test
    void anAmbiguousNumberFollowsTheOtherColumnsOrTheOption() throws IOException {
        assertThat(after('=', read("time;a;b~2024-01-31;1.234;0,5"))).isEqualTo("1234 0.5");
        assertThat(after('=', read("time,a~2024-01-31,1.234"))).isEqualTo("1.234");
        decimal = CsvOptions.DecimalMark.COMMA;
        assertThat(after('=', read("time;a~2024-01-31;1,234"))).isEqualTo("1.234");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            time,a~2024-01-31,1~~soon,2~2024-02-01,3               | Line 4: "soon" is not a date
            time,a~soon,2~2024-02-01,3                             | Line 2: "soon" is not a date
            When,a~2024-01-30,on~soon,off~2024-02-01,on            | Line 3: "soon" is not a date
            time,a~2024-01-31,"x~y"~,2                             | Line 4: the row has no time
            time,a~2024-02-30,1                                    | Line 2: "2024-02-30" is not in the calendar
            time,a~01/02/2024,1                                    | Line 2: "01/02/2024" does not show which number is the day. Give the order with --date-format
            time,a~24/01/31,1                                      | --date-format
            time,a~13/01/2024,1~01/13/2024,1                       | Line 3: "01/13/2024" has its month first, and "13/01/2024" on line 2
            time,a~45323.5,1                                       | --date-format excel
            time,a,b~2024-01-31,1,2~2024-02-01,1                   | Line 3: the header has 3 columns, and this row 2
            time,a~2024-01-31,1,5                                  | Line 2: the header has 2 columns, and this row 3
            time,a,,b~2024-01-31,1,2,3                             | Line 2: column 3 has a value, but no name
            time,a,a~2024-01-31,1,2                                | Line 1: "a" names two columns
            time,a~2024-01-30,1~2024-01-31,"open~2024-02-01,2      | Line 3: a cell's quote is not closed
            time,a~2024-01-30,1~2024-01-31,12 kg                   | Line 3: "12 kg" is not a number
            time,a~2024-01-31,(5)                                  | Line 2: "(5)" may be a negative number
            time;a~2024-01-31;1,234                                | Line 2: "1,234" may have decimals or thousands. Give --decimal
            time;a~2024-01-30;1.5~2024-01-31;1,5                   | Line 3: "1,5" has a decimal comma, and "1.5" on line 2
            time,value,quality~2024-01-31,1,fine                   | Line 2: "fine" is not a quality
            time,topic,a~2024-01-31,x/#,1                          | Line 2: "x/#" cannot be a topic
            time,tag,value~2024-01-31,,1                           | Line 2: the column "tag" is empty
            time,Ort,a~1.1.24,x,1~1.1.24,y,2~2.1.24,x,3~2.1.24,y,4 | Line 3: "1.1.24" is the time of an earlier row too
            time,Ort,a~1.1.24,x,1~2.1.24,x,2~1.1.24,y,3            | Line 4: "1.1.24" is the time of an earlier row too
            2024-01-30,1~2024-01-31,2                              | no header
            time,a                                                 | Line 1: there are no values
            ` ~`                                                   | The file is empty
            """)
    void aBadFileNamesTheLineAndTheCause(String text, String message) {
        assertThatThrownBy(() -> CsvFile.check(
                        () -> new ByteArrayInputStream(text.replace('~', '\n').getBytes(UTF_8)), options()))
                .isInstanceOf(BadFileException.class)
                .hasMessageContaining(message);
    }

    @Test
    void anEncodingIsMarkedOrStatedAndNeverGuessed() throws IOException {
        String text = "time,a\n" + "2024-01-31,x\n".repeat(2000) + "2024-02-01,Wärme\n";
        assertThatThrownBy(() -> read(text.getBytes(ISO_8859_1)))
                .hasMessageContaining("Line 2002: the text is not UTF-8. Give its encoding with --encoding");
        assertThat(read(text.getBytes(UTF_16))).endsWith("2024-02-01T00:00:00Z a=<Wärme>");
        encoding = ISO_8859_1;
        assertThat(read(text.getBytes(ISO_8859_1))).endsWith("2024-02-01T00:00:00Z a=<Wärme>");
        assertThatThrownBy(() -> read("PK\3\4")).hasMessageContaining("Save it as CSV");
    }

    @Test
    void aTimeWithoutAnOffsetNeedsAZone() throws IOException {
        zone = null;
        assertThat(read("time,a~2024-01-31T10:00Z,1")).hasSize(1);
        assertThatThrownBy(() -> read("time,a~2024-01-31 10:00,1")).hasMessageContaining("--time-zone");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1:00 2:00 2:00 3:00           | 23:00 00:00 01:00 02:00
            1:30 2:00 2:30 2:00 2:30 3:00 | 23:30 00:00 00:30 01:00 01:30 02:00
            3:00 2:30 2:00 2:30 2:00 1:30 | 02:00 01:30 01:00 00:30 00:00 23:30
            1:59 2:00 2:00 2:01           | 23:59 00:00 00:00 00:01
            """)
    void theOrderOfTheRowsTellsARepeatedHourApart(String local, String utc) throws IOException {
        zone = ZoneId.of("Europe/Berlin");
        List<String> samples = read("time,a~25.10.2026 " + local.replace(" ", ",1~25.10.2026 ") + ",1");
        assertThat(samples.stream().map(sample -> sample.substring(11, 16))).containsExactly(utc.split(" "));
    }

    @Test
    void anHourThatNeverWasOrCannotBeToldIsRefused() {
        zone = ZoneId.of("Europe/Berlin");
        assertThatThrownBy(() -> read("time,a~29.03.2026 02:30,1"))
                .hasMessageContaining("Line 2")
                .hasMessageContaining("--time-zone +01:00");
        assertThatThrownBy(() -> read("time,a~25.10.2026 2:30,1~25.10.2026 2:20,1~25.10.2026 2:10,1"))
                .hasMessageContaining("Line 4: \"25.10.2026 2:10\" came twice");
    }

    @Test
    void rowsMayNameTheirTopicFieldAndQuality() throws IOException {
        assertThat(
                        after(
                                ' ',
                                read(
                                        "time,Topic,field,value,Quality,note~2024-01-31,p/1,a,1,Uncertain,x~2024-01-31,p/2,a,,500,")))
                .isEqualTo("p/1:a=1@64 p/2:a=null@500");
        assertThat(notes).containsExactly("Columns that were left out: \"note\".");
        assertThat(after(' ', read("time,topic,a,b~2024-01-31,p/1,1,2"))).isEqualTo("p/1:a=1 p/1:b=2");
        assertThat(after(' ', read("time,Pump#1,Pump#2~2024-01-31,1,2"))).isEqualTo("Pump#1=1 Pump#2=2");
    }

    @Test
    void aQuoteThatIsNeverClosedDoesNotFillTheHeap() {
        byte[] block = new byte[1 << 20];
        CsvFile.Bytes large = () -> {
            List<InputStream> parts = new ArrayList<>();
            parts.add(new ByteArrayInputStream("time,a\n2024-01-31,\"".getBytes(UTF_8)));
            Collections.nCopies(4000, block).forEach(each -> parts.add(new ByteArrayInputStream(each)));
            return new SequenceInputStream(Collections.enumeration(parts));
        };
        assertThatThrownBy(() -> CsvFile.check(large, options())).hasMessageContaining("Line 2: the limit is");
    }
}
