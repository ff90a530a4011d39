package io.tagwell.runtime.template;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.api.mqtt.Topics;
import io.tagwell.api.settings.Escaping;
import io.tagwell.api.value.Value;
import io.tagwell.runtime.row.BoundSubscription;
import io.tagwell.runtime.row.Selection;
import io.tagwell.runtime.row.Subject;
import java.net.URI;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TokenTemplateTest {
    private static final BoundSubscription SUBSCRIPTION =
            new BoundSubscription("live", new Selection(TopicFilter.parse("#"), false, false, false), null, Map.of());
    private static final Map<String, Value> FIELDS =
            Map.of("area", Value.of("North"), "label", Value.of("Kiln"), "flow.max", Value.of(7), "unset", Value.NULL);

    private static String resolve(String text, Escaping escaping, String topic) throws UnresolvedTokenException {
        Map<String, TokenTemplate> templates = Map.of("Key", TokenTemplate.parse(text, escaping));
        return new BoundSubscription("live", SUBSCRIPTION.selection(), null, templates)
                .addresses(Subject.ofTopic(topic, FIELDS::get), TokenTemplate.Listener.NONE)
                .get("Key");
    }

    private static String escaped(String value, Escaping escaping) throws UnresolvedTokenException {
        return TokenTemplate.parse("[instance.x]", escaping).resolve(token -> value);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            x/[instance.uri]                          | x/plant/l1/oven
            [INSTANCE.URI]                            | plant/l1/oven
            [ instance . name ]                       | oven
            [instance.label]                          | Kiln
            [instance.@Label]                         | oven
            [instance.area]-[instance.flow.max]       | North-7
            [topic.path]/[topic.1]/[topic.3]          | plant/l1/oven/plant/oven
            [subscription.name].[Subscription.Branch] | live.main
            a[type.uri][property.name]b               | ab
            [[x]]{y}                                  | [x]{y}
            [[[topic.2]]]                             | [l1]
            """)
    void tokensResolve(String text, String expected) throws Exception {
        assertThat(resolve(text, Escaping.NONE, "plant/l1/oven")).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [instance]               | [source.field]
            [uri]                    | [source.field]
            []                       | [source.field]
            [in stance.uri]          | the sources are
            [type.area]              | uri, name and label
            [instance.@area]         | @ goes only
            [subscription.@name]     | @ goes only
            [subscription.uri]       | name, branch and domain
            [topic.0]                | counted from 1
            a/{instanceUri}          | square brackets
            a]                       | character 2 has no partner
            [instance.uri            | character 1 has no partner
            [instance.name/[topic.1] | character 1 has no partner
            """)
    void aFaultIsNamedAtLoad(String text, String hint) {
        assertThatThrownBy(() -> TokenTemplate.parse(text, Escaping.NONE))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(hint);
    }

    @ParameterizedTest
    @ValueSource(strings = {"[instance.Area]", "[instance.unset]", "[instance.flow]", "[topic.3]"})
    void aTokenWithNoValueIsNamed(String text) {
        assertThatThrownBy(() -> resolve(text, Escaping.NONE, "a/b"))
                .isInstanceOf(UnresolvedTokenException.class)
                .hasMessageContaining(text);
        assertThat(SUBSCRIPTION.resolve(TokenTemplate.parse(text, Escaping.NONE), "a/b"))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            MQTT_TOPIC    | Tank 2/N+S# | Tank 2%2FN%2BS%23
            MQTT_TOPIC    | 5% é        | 5%25 é
            NAME          | Tank 2/N+S# | Tank_202_2FN_2BS_23
            NAME          | urn:x_1.a-é | urn_3Ax_1.a-_C3_A9
            URL_PATH      | Tank 2/N+S# | Tank%202%2FN+S%23
            URL_PATH      | urn:a@b?c.d | urn:a@b%3Fc.d
            LINE_PROTOCOL | Tank 2/N+S# | Tank\\ 2/N+S#
            LINE_PROTOCOL | a,b\\       | a\\,b\\\\
            NONE          | Tank 2/N+S# | Tank 2/N+S#
            """)
    void aValueIsMadeLegalWhereItLands(Escaping escaping, String value, String expected) throws Exception {
        assertThat(escaped(value, escaping)).isEqualTo(expected);
    }

    @Test
    void theTemplatesOwnTextAndTheTopicsLevelsStay() throws Exception {
        assertThat(resolve("a b/%/[topic.path]/[instance.uri]", Escaping.MQTT_TOPIC, "x/5%"))
                .isEqualTo("a b/%/x/5%/x%2F5%25");
        assertThat(resolve("/in/[topic.path]", Escaping.URL_PATH, "x y/z")).isEqualTo("/in/x%20y/z");
    }

    @Test
    void aValueCannotLeaveItsPlace() throws Exception {
        assertThat(resolve("/in/[topic.path]", Escaping.URL_PATH, "../a../..;/."))
                .isEqualTo("/in/%252E%252E/a../%252E%252E;/%252E");
        assertThat(escaped("a\r\nb", Escaping.LINE_PROTOCOL)).isEqualTo("a\\r\\nb");
        assertThat(escaped("\0\u0085\uFFFF", Escaping.MQTT_TOPIC)).isEqualTo("%00%C2%85%EF%BF%BF");
    }

    @Property(seed = "1")
    void anyValueGivesOneLegalLevelNameOrSegment(@ForAll String value) throws Exception {
        String level = "x" + escaped(value, Escaping.MQTT_TOPIC);
        assertThat(Topics.fault(level)).isEmpty();
        assertThat(level).doesNotContain("/");
        assertThat(escaped(value, Escaping.NAME)).matches("[A-Za-z0-9._-]*");
        String path = "/in/x" + escaped(value, Escaping.URL_PATH);
        assertThat(URI.create(path).normalize().getPath()).isEqualTo("/in/x" + value);
    }

    @Property(seed = "2")
    void doubledBracketsAreLiteralAroundAToken(@ForAll @Chars({'[', ']', 'a', '.'}) String literal) throws Exception {
        String typed = literal.replace("[", "[[").replace("]", "]]");
        assertThat(resolve(typed + "[topic.1]" + typed, Escaping.NONE, "t")).isEqualTo(literal + "t" + literal);
    }
}
