package io.tagwell.plugin.sparkplug.internal.edge;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.runtime.settings.ProblemList;
import io.tagwell.testkit.Setups;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EdgeSettingsTest {
    private static ProblemList problems(String keys, String subscription) {
        return Setups.problems(
                new EdgeNodeFactory(),
                Stage.config(keys, "'all': {'Mode': 'Topic', 'TopicFilter': '#', " + subscription + "}"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "'Host': 'h',||PrimaryHostId",
                "'Host': 'h', 'PrimaryHostId': 'a/b',||cannot contain /",
                "'PrimaryHostId': 'None',||Host is missing",
                "'PrimaryHostId': 'None', 'Broker': 'built-in', 'Host': 'h',||has no Host",
                "'PrimaryHostId': 'None', 'Brokers': [{'Host': 'h'}, {'Port': 1}],||Brokers:1:Host",
                "'PrimaryHostId': 'None', 'Brokers': [{'Host': 'h'}], 'UseTls': true,||UseTls belongs in each",
                "'PrimaryHostId': 'None', 'Host': 'h',|'DeviceId': 'site/[topic.1]'|cannot name a device",
            })
    void faultsAreNamed(String keys, String subscription, String error) {
        assertThat(problems(keys, subscription == null ? "" : subscription).errorText())
                .contains(error);
    }

    @Test
    void whatWillNotWorkAsMeantIsAWarning() {
        ProblemList problems =
                problems("'PrimaryHostId': 'none', 'Host': 'h', 'CleanSession': false,", "'DeviceId': 'one'");

        assertThat(problems.hasErrors()).isFalse();
        assertThat(problems.warnings()).asString().contains("CleanSession is ignored", "all are the device 'one'");
    }
}
