package io.tagwell.engine.hub;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.api.destination.Lane;
import org.junit.jupiter.api.Test;

class HeldRowsTest extends Plant {
    @Test
    void heldRowsSurviveARestartDelayNoOtherInstanceAndKeepTheirOrder() throws Exception {
        send("brew/K1", 0, "'heat':0");
        subscribe(HEAT, BY_HALL);
        send("brew/K1", 1, "'heat':1");
        send("brew/K2", 1, "'heat':5,'hall':'S'");
        expect("S/K2 heat=5.0");
        soon(() -> assertThat(status().heldRows()).isEqualTo(2));
        soon(() -> assertThat(status().backlog()).isZero());
        assertThat(rig.events)
                .filteredOn(event -> event.contains("[instance.hall] has no value for urn:b:K1"))
                .hasSize(1);

        rig.restart();
        assertThat(status().heldRows()).isEqualTo(2);
        send("brew/K1", 2, "'hall':'N'");
        send("brew/K1", 3, "'heat':3");

        expect("S/K2 heat=5.0", "N/K1 heat=0.0", "N/K1 heat=1.0", "N/K1 heat=3.0");
        soon(() -> assertThat(status().heldRows()).isZero());
    }

    @Test
    void pastTheCapTheOldestBecomeDeadLetters() throws Exception {
        rig.heldRowsPerInstance = 2;
        subscribe(HEAT, BY_HALL);
        for (int n = 1; n <= 5; n++) {
            send("brew/K1", n, "'heat':" + n);
        }
        soon(() -> assertThat(status().deadLetters()).isEqualTo(3));
        send("brew/K1", 6, "'heat':6,'hall':'N'");
        expect("N/K1 heat=4.0", "N/K1 heat=5.0", "N/K1 heat=6.0");

        rig.engine.deliveries().replayDeadLetters("d", id -> true);
        soon(() -> assertThat(rows()).endsWith("N/K1 heat=1.0 *", "N/K1 heat=2.0 *", "N/K1 heat=3.0 *"));
    }

    @Test
    void aTopicsFieldTokenHoldsTooAndAMendedTemplateReleases() throws Exception {
        subscribe("'TopicFilter':'x/#'", "[instance.site]");
        send("x/a", 1, "'n':1");
        send("x/b", 1, "'n':2");
        send("x/a", 2, "'site':'P'");
        expect("P n=1", "P site=P");

        subscribe("'TopicFilter':'x/#'", "[topic.2]");
        expect("P n=1", "P site=P", "b n=2");
        assertThat(sink.rows(Lane.Kind.RELEASE)).containsExactly("n=2");
    }

    @Test
    void aStaticValueReleasesAndADeletedInstanceLeavesDeadLetters() throws Exception {
        subscribe(HEAT, BY_HALL);
        send("brew/K1", 1, "'heat':1");
        send("brew/K2", 1, "'heat':2");
        model.withArray("instances").remove(1);
        edit("/instances/0", (ObjectNode kettle) -> kettle.putObject("values").put("urn:b:hall", "N"));

        expect("N/K1 heat=1.0");
        soon(() -> assertThat(status().deadLetters()).isOne());
        assertThat(status().heldRows()).isZero();
    }

    @Test
    void aRefusedRowDoesNotKeepAReleaseFromDecidingIt() throws Exception {
        sink.poison = cells -> cells.contains("13");
        subscribe(HEAT, BY_HALL);
        send("brew/K1", 1, "'heat':1");
        send("brew/K2", 1, "'heat':13,'hall':'S'");
        soon(() -> assertThat(status().condition().error()).contains("Every row is refused"));
        send("brew/K1", 2, "'hall':'N'");

        expect("N/K1 heat=1.0");
        soon(() -> assertThat(status().deadLetters()).isOne());
    }

    @Test
    void theHeldRowsOfADeletedSubscriptionWaitAndCanBeGivenToAnother() throws Exception {
        subscribe(HEAT, BY_HALL);
        send("brew/K1", 1, "'heat':1");
        soon(() -> assertThat(status().heldRows()).isOne());
        unsubscribe("s");
        subscribe("heir", HEAT, BY_NAME);
        rig.engine.deliveries().giveOrphan("d", "s", "d", "heir");

        soon(() -> assertThat(rows()).containsExactlyInAnyOrder("K1 heat=1.0", "K1 heat=1.0 *"));
    }
}
