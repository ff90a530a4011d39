package io.tagwell.engine.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.api.mqtt.TopicFilter;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RightsTest {
    private static Rights rights(@Nullable String workspace, String filter, String clientId) {
        List<TopicFilter> filters = List.of(Grant.confine(filter, workspace));
        return new Principal("identity", "name", workspace, 0, filters, filters).rights(clientId);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            d/{clientId}/#      | oven   | d/oven/temp   | true
            d/{clientId}/#      | oven   | d/press/temp  | false
            d/{clientid}        | oven   | d/oven        | true
            d/plc-{clientId}    | $1\\   | d/plc-$1\\    | true
            d/{clientId}/#      | +      | d/press/temp  | false
            d/{clientId}        | #      | d/press       | false
            d/{clientId}/#      | a/b    | d/a/b/temp    | false
            d/{clientId}/#      | ''     | d//temp       | false
            d/{clientId}        | oven   | d/{clientId}  | false
            {clientId}/#        | mHv1.0 | mHv1.0/a/temp | false
            {clientId}/#        | $SYS   | $SYS/load     | false
            +/#                 | oven   | $SYS/load     | false
            """)
    void theClientIdIsOneLiteralLevel(String filter, String clientId, String topic, boolean allowed) {
        Rights rights = rights(null, filter, clientId);
        assertThat(rights.mayReceive(topic)).isEqualTo(allowed);
        assertThat(rights.storedTopic(topic)).isEqualTo(allowed ? topic : null);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            '#'             | mHv1.0/a/_ingress/oven/line/temp    | mHv1.0/a/line/temp
            line/#          | mHv1.0/a/_ingress/oven/line/temp    | mHv1.0/a/line/temp
            mHv1.0/a/line/+ | mHv1.0/a/line/temp                  | mHv1.0/a/line/temp
            mHv1.0/#        | mHv1.0/a/temp                       | mHv1.0/a/temp
            mHv1.0/#        | mHv1.0/b/temp                       |
            mHv1.0/+/temp   | mHv1.0/b/temp                       |
            line/#          | mHv1.0/a/_ingress/oven/other        |
            +/+/temp        | mHv1.0/a/_ingress/oven/temp         |
            '#'             | mHv1.0/a/_ingress/press/temp        |
            '#'             | mHv1.0/a/_ingress/oven2/temp        |
            '#'             | mHv1.0/a/_ingress/oven              |
            '#'             | mHv1.0/a/_ingress/oven/             |
            '#'             | mHv1.0/b/_ingress/oven/temp         |
            '#'             | mHv1.0/ab/temp                      |
            '#'             | line/temp                           |
            '#'             | mHv1.0/a/_errors/oven               |
            '#'             | mHv1.0/a/_ingress/oven/_errors/x    |
            '#'             | mHv1.0/a/_ingress/oven/_ingress/x/y |
            """)
    void aWorkspaceConfinesAndItsWriteTopicLandsInside(String filter, String topic, @Nullable String stored) {
        assertThat(rights("a", filter, "oven").storedTopic(topic)).isEqualTo(stored);
    }

    @Test
    void aClientReadsItsOwnErrorsAndNobodyWritesThem() {
        Rights device = rights(null, "plant/#", "oven");
        assertThat(device.errorsTopic()).isEqualTo("_errors/oven");
        assertThat(device.maySubscribe(TopicFilter.parse("_errors/#"))).isTrue();
        assertThat(device.maySubscribe(TopicFilter.parse("_errors/press"))).isFalse();
        assertThat(device.maySubscribe(TopicFilter.parse("+/oven"))).isTrue();
        assertThat(rights(null, "a/b/c", "oven").maySubscribe(TopicFilter.parse("+/oven")))
                .isFalse();
        assertThat(device.mayReceive("_errors/oven")).isTrue();
        assertThat(device.mayReceive("_errors/press")).isFalse();
        assertThat(rights(null, "#", "oven").storedTopic("_errors/oven")).isNull();
        assertThat(rights("a", "x", "oven").errorsTopic()).isEqualTo("mHv1.0/a/_errors/oven");
        assertThat(rights(null, "x", "a+").errorsTopic()).isNull();
    }

    @Test
    void othersErrorsNeedAFilterThatNamesThem() {
        assertThat(rights(null, "#", "oven").mayReceive("_errors/press")).isFalse();
        assertThat(rights(null, "#", "oven").mayReceive("mHv1.0/a/_errors/press"))
                .isFalse();
        assertThat(rights("a", "#", "oven").mayReceive("mHv1.0/a/_errors/press"))
                .isFalse();
        assertThat(rights("a", "{clientId}/#", "_errors").mayReceive("mHv1.0/a/_errors/press"))
                .isFalse();
        assertThat(rights(null, "#", "oven").mayReceive("line/_errors/press")).isTrue();
        assertThat(rights(null, "_errors/#", "oven").mayReceive("_errors/press"))
                .isTrue();
    }

    @Test
    void aSubscriptionIsGrantedExactlyWhenSomeTopicMatchesBothFilters() {
        List<String> topics = paths(List.of("a", "b", "$c"), 4);
        List<String> filters = Stream.concat(
                        Stream.of("#"),
                        paths(List.of("a", "b", "$c", "+"), 2).stream().flatMap(path -> Stream.of(path, path + "/#")))
                .toList();
        for (String granted : filters) {
            Rights rights = rights(null, granted, "oven");
            for (String text : filters) {
                TopicFilter asked = TopicFilter.parse(text);
                assertThat(rights.maySubscribe(asked))
                        .as("%s under %s", asked, granted)
                        .isEqualTo(topics.stream().anyMatch(topic -> asked.matches(topic) && rights.mayReceive(topic)));
            }
        }
    }

    private static List<String> paths(List<String> levels, int depth) {
        if (depth == 1) {
            return levels;
        }
        return Stream.concat(
                        levels.stream(),
                        paths(levels, depth - 1).stream()
                                .flatMap(path -> levels.stream().map(level -> path + "/" + level)))
                .toList();
    }
}
