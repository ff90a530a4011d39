package io.tagwell.plugin.sparkplug.internal.edge;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.plugin.sparkplug.internal.wire.HostState;
import java.util.OptionalLong;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PrimaryHostTest {
    /** A message is on or off, then its time if it has one, then r if it is retained. 2.2 messages are heard at 500. */
    @ParameterizedTest
    @CsvSource({
        "on100r, true, NONE",
        "off100r, false, NONE",
        "on100 off100, false, LEFT",
        "on100 off99, true, OUTDATED",
        "off100r on99, false, OUTDATED",
        "on100 on100, true, NONE",
        "on100 on101, true, RESTARTED",
        "on, true, NONE",
        "on off, false, LEFT",
        "on off400, true, OUTDATED",
        "on off600, false, LEFT",
        "on on100 off100, false, LEFT",
        "on100 on off100, false, LEFT",
        "on100r offr, true, NONE",
        "on100 off, false, LEFT",
        "off100r onr, true, NONE",
        "on100 off100 connect off100r onr, false, NONE",
        "on100 connect on50r, true, NONE",
    })
    void followsBothForms(String messages, boolean online, PrimaryHost.News last) {
        PrimaryHost host = new PrimaryHost();
        PrimaryHost.News news = null;
        for (String message : messages.split(" ", -1)) {
            String digits = message.replaceAll("\\D", "");
            if (message.equals("connect")) {
                host.newConnection();
            } else {
                OptionalLong time = digits.isEmpty() ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(digits));
                news = host.hear(new HostState("hq", message.startsWith("on"), time), message.endsWith("r"), 500);
            }
        }

        assertThat(host.online()).isEqualTo(online);
        assertThat(news).isEqualTo(last);
    }
}
