package io.tagwell.engine.hub;

import com.fasterxml.jackson.databind.node.ArrayNode;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class NewlyBoundTopicTest extends Plant {
    @Test
    void waitingFullRowsKeepTheOlderCellsAfterACrashJustAfterTheEdit() throws Exception {
        subscribe(KETTLES, BY_NAME);
        configure(false);
        send("brew/K3", 1, "'hall':'N','heat':1");
        rig.engine.router().awaitTail();

        // The edit and two messages are in the journal, and the power goes before the router has come to them.
        FutureTask<Boolean> editing = new FutureTask<>(() -> {
            edit(
                    "/instances",
                    (ArrayNode all) -> all.add(json("{'uri':'urn:b:K3','type':'urn:b:Kettle','topic':'brew/K3'}")));
            return true;
        });
        var unused = rig.engine.router().paused(now -> {
            new Thread(editing).start();
            Rig.eventually(() -> rig.engine.brokerStorage().tail() > now);
            send("brew/K3", 2, "'heat':2");
            send("brew/K3", 3, "'hall':'S'");
            rig.disk.cutPower();
            return now;
        });
        Rig.eventually(editing::isDone);
        rig.cutPower();
        rig.restart();
        configure(true);

        expect(
                "K3 hall=N,phase=null,heat=1.0,size=null",
                "K3 hall=N,phase=null,heat=2.0,size=null",
                "K3 hall=S,phase=null,heat=2.0,size=null");
    }
}
