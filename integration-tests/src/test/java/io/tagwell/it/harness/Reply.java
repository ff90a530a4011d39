package io.tagwell.it.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.http.HttpHeaders;

/** An HTTP reply. */
public record Reply(int status, HttpHeaders headers, String body) {
    public JsonNode json() {
        return Json.parse(body);
    }

    /** Fails the test, showing the body, unless the status is this one. */
    public Reply expect(int expected) {
        assertThat(status).as("the status of the reply %s", body).isEqualTo(expected);
        return this;
    }
}
