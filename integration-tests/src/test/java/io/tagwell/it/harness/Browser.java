package io.tagwell.it.harness;

import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;

/** Calls a hub as the console does: it keeps the cookie and the CSRF token. JSON may have single quotes. */
public final class Browser {
    private final Rest rest;
    private String cookie = "theme=dark";
    private String csrfToken = "";

    public Browser(Hub hub) {
        rest = hub.rest();
    }

    /** Signs in by a link, as a user who exists. */
    public static Browser of(Hub hub, String name) {
        String url = hub.rest()
                .call("POST", "/api/users/" + name + "/link")
                .expect(200)
                .json()
                .path("url")
                .asText();
        Browser browser = new Browser(hub);
        browser.call("POST", "/api/session", "{'token':'" + url.substring(url.indexOf('=') + 1) + "'}")
                .expect(200);
        return browser;
    }

    public Reply call(String method, String path) {
        return call(method, path, "");
    }

    public Reply call(String method, String path, String json) {
        Reply reply = rest.send(request(path)
                .header("X-CSRF-Token", csrfToken)
                .method(method, BodyPublishers.ofString(json.replace('\'', '"'))));
        reply.headers()
                .firstValue("Set-Cookie")
                .filter(any -> reply.status() == 200)
                .ifPresent(header -> {
                    cookie = "theme=dark; " + header.substring(0, header.indexOf(';'));
                    csrfToken = reply.json().path("csrfToken").asText();
                });
        return reply;
    }

    /** A request with the cookie alone, for {@link Rest#send}. */
    public HttpRequest.Builder request(String path) {
        return rest.anonymous(path).header("Cookie", cookie);
    }
}
