package io.tagwell.engine.payload;

import static io.tagwell.engine.payload.Decoding.timed;
import static io.tagwell.engine.payload.Decoding.untimed;
import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.api.value.Micros;
import io.tagwell.api.value.Value;
import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PayloadTimesTest {
    private static final Value ONE = Value.of(1);
    private final Decoding decode = new Decoding();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ts           | 1780000000                           | 0
            ts           | 1780000000.457                       | 457000
            TS           | 1780000000.000001                    | 1
            timestamp_ms | 1780000000250.0                      | 250000
            timestamp    | 1780000000250                        | 250000
            timestamp    | 1780000000250001                     | 250001
            Timestamp    | 1780000000654321999                  | 654321
            time         | 1.78e9                               | 0
            time         | '1780000000250'                      | 250000
            time         | '1780000000.25'                      | 250000
            Time         | '2026-05-28T23:26:40.6543219+03:00'  | 654321
            time         | '2026-05-28t20:26:40z'               | 0
            time         | '2026-05-28 15:26:40,5 -0500'        | 500000
            time         | '2026-05-28 21:26:40+01'             | 0
            time         | '2026-05-28 20:26:40 UTC'            | 0
            time         | '20260528T202640Z'                   | 0
            time         | '2026-05-28T16:57-03:30'             | 20000000
            time         | '2026-05-28T22:26:40+02:00[Europe/Rome]' | 0
            """)
    void aTimeKeyStampsTheSamples(String key, String time, long microsAfterT0) throws Exception {
        assertThat(decode.of("{'v':1,'" + key + "':" + time + "}"))
                .containsExactly(new Reading(Decoding.TOPIC, "v", Decoding.T0 + microsAfterT0, ONE, 192));
        assertThat(decode.notices).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "8.25",
                "946684799",
                "-1780000000",
                "500000000000",
                "true",
                "null",
                "[1780000000]",
                "'noon'",
                "'2026-05-28'",
                "'2026-02-30T00:00:00Z'",
                "'1970-01-01T00:00:09Z'",
                "'1970-01-01T00:00:09'",
                "'2026-05-28T20:26:40Zulu'",
                "'2026-05-28T20:26:40+25:00'",
                "1e300"
            })
    void anythingElseInATimeKeyIsAField(String held) throws Exception {
        assertThat(decode.of("{'time':" + held + ",'v':1}"))
                .allMatch(reading -> reading.timeMicros() == Reading.ON_ARRIVAL && reading.quality() == 192)
                .extracting(Reading::field)
                .containsExactly("time", "v");
        assertThat(decode.notices).isEmpty();
    }

    @Test
    void ofSeveralTimeKeysOneCountsWhateverTheirOrder() throws Exception {
        assertThat(decode.of("{'ts':1780000009,'timestamp':1780000001,'time':3,'in':{'ts':1780000005}}"))
                .containsExactly(
                        timed("ts", 1000, Value.of(1780000009), 192),
                        timed("time", 1000, Value.of(3), 192),
                        timed("in.ts", 1000, Value.of(1780000005), 192));
    }

    @Test
    void anUptimeStaysANumberUntilTimeFieldNamesIt() throws Exception {
        assertThat(decode.of("[{'ts':946684000},{'ts':946685000}]")).hasSize(2);
        assertThat(decode.of("{'ts':1780000000,'v':1}"))
                .containsExactly(untimed("ts", Value.of(1780000000)), untimed("v", ONE));
        decode.rule = Decoding.timeField("ts");
        assertThat(decode.of("{'ts':1780000000,'v':1}")).containsExactly(timed("v", 0, ONE, 192));
    }

    @Test
    void timeFieldReplacesTheUsualKeys() throws Exception {
        decode.rule = Decoding.timeField("head.at");
        assertThat(decode.of("{'ts':1780000009,'head':{'at':1780000002}}"))
                .containsExactly(timed("ts", 2000, Value.of(1780000009), 192));
        assertThat(decode.of("{'head':{'at':'soon'}}")).containsExactly(untimed("head.at", Value.of("soon")));
        assertThat(decode.notices).singleElement().asString().contains("TimeField 'head.at'");
    }

    @Test
    void aTimeWithNoOffsetNeedsAZone() throws Exception {
        String payload = "{'Time':'2026-05-28T22:26:40','v':1}";
        assertThat(decode.of(payload))
                .containsExactly(untimed("Time", Value.of("2026-05-28T22:26:40")), untimed("v", ONE));
        decode.rule = DecoderRule.guessing(ZoneId.of("Europe/Berlin"));
        assertThat(decode.of(payload)).containsExactly(timed("v", 0, ONE, 192));
        assertThat(decode.notices).singleElement().asString().contains("Ingest:TimeZone");
    }

    @ParameterizedTest
    @ValueSource(strings = {"2026-10-25T00:30:00Z", "2026-10-25T01:30:00Z"})
    void inARepeatedHourTheReadingNearerToArrivalWins(String moment) throws Exception {
        long micros = Micros.of(Instant.parse(moment));
        decode.rule = DecoderRule.guessing(ZoneId.of("Europe/Berlin"));
        decode.arrival = micros + 2_000_000;
        assertThat(decode.of("{'time':'2026-10-25 02:30:00','v':1}"))
                .extracting(Reading::timeMicros)
                .containsExactly(micros);
    }

    @Test
    void aClockOverTenMinutesAheadIsNotBelieved() throws Exception {
        assertThat(decode.of("{'ts':1780000660000,'v':1}")).containsExactly(timed("v", 660_000, ONE, 192));
        assertThat(decode.notices).isEmpty();
        assertThat(decode.of("{'ts':1780000660001,'v':1}")).containsExactly(untimed("v", ONE, 64));
        assertThat(decode.of("{'ts':'2088-03-01T00:00:00Z','value':1,'quality':'Bad','v':1}"))
                .containsExactly(untimed("value", ONE, 0), untimed("v", ONE, 64));
        assertThat(decode.of("{'ts':1790000000,'value':1,'quality':500}")).containsExactly(untimed("value", ONE, 500));
        assertThat(decode.notices)
                .hasSize(3)
                .allSatisfy(notice -> assertThat(notice).contains("clock"));
    }

    @Test
    void eachObjectOfAListHasItsOwnTimeEvenALateOne() throws Exception {
        assertThat(decode.of("[{'ts':1780000005000,'v':1},{'v':2,'ts':1780000002000},{'w':3}]"))
                .containsExactly(
                        timed("v", 5000, ONE, 192), timed("v", 2000, Value.of(2), 192), untimed("w", Value.of(3)));
        assertThat(decode.notices).isEmpty();
    }
}
