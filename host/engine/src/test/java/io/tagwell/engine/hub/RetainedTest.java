package io.tagwell.engine.hub;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RetainedTest extends Plant {
    @BeforeEach
    void retainOneKettle() throws Exception {
        retain("s", "other");
        subscribe(HEAT, BY_HALL);
        send("brew/K1", 1, "'heat':1,'hall':'N'");
        expect("N/K1 heat=1.0");
    }

    private void expectRetained(Map<String, String> messages) {
        soon(() -> assertThat(retained()).isEqualTo(messages));
    }

    @Test
    void theOldAddressIsClearedBeforeTheValueGoesToTheNew() throws Exception {
        send("brew/K1", 2, "'heat':2,'hall':'S'");
        send("brew/K1", 3, "'hall':'E'");

        expect("N/K1 heat=1.0", "N/K1 REMOVAL", "S/K1 heat=2.0", "S/K1 REMOVAL", "E/K1 heat=2.0");
    }

    @Test
    void aTemplateThatWasEditedWhileTheHubWasDownIsFollowedAfterAPowerCut() throws Exception {
        sink.openFailure = new IOException("away");
        rig.cutPower();
        subscribe(HEAT, "new/" + BY_NAME);
        sink.openFailure = null;

        expectRetained(Map.of("new/K1", "heat=1.0"));
    }

    @Test
    void anInstanceThatLeavesTheModelDuringAnOutageIsCleared() throws Exception {
        configure(false);
        edit("/instances", (ArrayNode all) -> all.remove(0));
        rig.restart();
        configure(true);

        expect("N/K1 heat=1.0", "N/K1 REMOVAL");
    }

    @Test
    void aDeletedSubscriptionIsClearedThroughAnotherEvenAfterARestart() throws Exception {
        configure(false);
        unsubscribe("s");
        sink.openFailure = new IOException("away");
        subscribe("other", HEAT, BY_NAME);
        rig.restart();
        sink.openFailure = null;

        expectRetained(Map.of("K1", "heat=1.0"));
    }

    @Test
    void aDeletedDestinationLeavesItsMessagesAndIsForgotten() throws Exception {
        rig.destinations.clear();
        rig.apply();
        assertThat(rig.engine.deliveries().status("d")).isEmpty();
        assertThat(retained()).isEqualTo(Map.of("N/K1", "heat=1.0"));

        subscribe(HEAT, BY_NAME);
        send("brew/K1", 2, "'heat':2");
        expectRetained(Map.of("N/K1", "heat=1.0", "K1", "heat=2.0"));
    }

    @Test
    void aRenamedSubscriptionKeepsItsMessages() throws Exception {
        unsubscribe("s");
        subscribe("other", HEAT, BY_HALL);

        expect("N/K1 heat=1.0", "N/K1 heat=1.0");
    }

    @Test
    void anAddressThatAnotherInstanceSharesIsNotCleared() throws Exception {
        subscribe(HEAT, "[instance.hall]");
        send("brew/K2", 2, "'heat':2,'hall':'N'");
        send("brew/K1", 3, "'heat':3,'hall':'S'");

        expectRetained(Map.of("N", "heat=2.0", "S", "heat=3.0"));
    }

    @Test
    void aLateRowMovesNothingAndASubscriptionThatStopsRetainingIsCleared() throws Exception {
        send("brew/K1", 0, "'heat':9,'hall':'W'");
        expect("N/K1 heat=1.0", "N/K1 heat=9.0 *");

        retain();
        rig.restart();
        expect("N/K1 heat=1.0", "N/K1 heat=9.0 *", "N/K1 REMOVAL");
    }

    @Test
    void aTopicThatTheFilterNoLongerMatchesIsCleared() throws Exception {
        subscribe("'TopicFilter':'brew/#'", "[topic.path]");
        send("brew/K2", 2, "'heat':2");
        soon(() -> assertThat(retained()).containsOnlyKeys("brew/K1", "brew/K2"));
        subscribe("'TopicFilter':'brew/K2'", "[topic.path]");

        expectRetained(Map.of("brew/K2", "heat=2"));
    }
}
