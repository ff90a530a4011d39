package io.tagwell.launcher.cli;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "resume", description = "Starts the sources and destinations of a restored hub.")
final class ResumeCommand implements Callable<Integer> {
    @Mixin
    private HubOptions hub = new HubOptions();

    @Override
    public Integer call() throws IOException {
        boolean resumed = hub.connect()
                .post("/api/resume", JsonNodeFactory.instance.objectNode(), "resumed")
                .path("resumed")
                .asBoolean();
        hub.commandLine()
                .getOut()
                .println(resumed ? "The sources and destinations are starting." : "Nothing was waiting to be resumed.");
        return 0;
    }
}
