package io.tagwell.rest.resource;

import io.tagwell.engine.access.Access;
import io.tagwell.engine.access.Principal;
import io.tagwell.engine.access.SignIn;
import io.tagwell.engine.hub.Hub;
import io.tagwell.rest.http.Json;
import io.tagwell.rest.http.Operation;
import io.tagwell.rest.http.ProblemMapper;
import io.tagwell.rest.http.TokenRequest;
import jakarta.inject.Inject;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** The OAuth 2 client credentials grant. A refusal is a problem document that has OAuth's members too. */
@Path("/api/oauth/token")
@Produces(MediaType.APPLICATION_JSON)
public final class TokenResource {
    private final Access access;

    @Inject
    public TokenResource(Hub hub) {
        access = hub.access();
    }

    /** Holds no thread while a chosen secret waits for its check. */
    @POST
    @Operation(value = "Trades an API client's id and secret for an access token", open = true)
    public CompletionStage<Response> token(
            @Context HttpServletRequest http,
            @HeaderParam(HttpHeaders.AUTHORIZATION) @Nullable String authorization,
            InputStream body)
            throws IOException {
        TokenRequest request;
        try {
            request = TokenRequest.read(authorization, body);
        } catch (IllegalArgumentException e) {
            return CompletableFuture.completedFuture(refusal(400, "invalid_request", String.valueOf(e.getMessage()))
                    .build());
        }
        if (!request.grantType().equals(TokenRequest.CLIENT_CREDENTIALS)) {
            return CompletableFuture.completedFuture(
                    refusal(400, "unsupported_grant_type", "The only grant_type is client_credentials.")
                            .build());
        }
        InetAddress address = InetAddress.getByName(http.getRemoteAddr());
        CompletionStage<SignIn> outcome = CompletableFuture.completedFuture(SignIn.Refused.BAD_CREDENTIALS);
        for (TokenRequest.Credentials reading : request.readings()) {
            outcome = outcome.thenCompose(before -> before == SignIn.Refused.BAD_CREDENTIALS
                    ? access.authenticateSecret(reading.id(), reading.secret(), address)
                    : CompletableFuture.completedFuture(before));
        }
        return outcome.thenApply(
                signIn -> signIn instanceof Principal client ? grant(client) : refuse((SignIn.Refused) signIn));
    }

    private Response grant(Principal client) {
        try {
            return Response.ok(Json.object()
                            .put("access_token", access.issueToken(client))
                            .put("token_type", "Bearer")
                            .put("expires_in", Access.TOKEN_LIFE.toSeconds()))
                    .header(HttpHeaders.CACHE_CONTROL, "no-store")
                    .build();
        } catch (IOException e) {
            return refusal(503, "temporarily_unavailable", "The key for tokens cannot be saved.")
                    .build();
        }
    }

    private static Response refuse(SignIn.Refused reason) {
        String detail = "The sign-in was refused: " + reason.words() + ".";
        return switch (reason) {
            case THROTTLED ->
                refusal(429, "temporarily_unavailable", detail)
                        .header(HttpHeaders.RETRY_AFTER, ProblemMapper.THROTTLE_SECONDS)
                        .build();
            case BUSY ->
                refusal(503, "temporarily_unavailable", detail)
                        .header(HttpHeaders.RETRY_AFTER, ProblemMapper.RETRY_SECONDS)
                        .build();
            default ->
                refusal(401, "invalid_client", detail)
                        .header(HttpHeaders.WWW_AUTHENTICATE, "Basic realm=\"Tagwell\"")
                        .build();
        };
    }

    private static Response.ResponseBuilder refusal(int status, String error, String detail) {
        return Response.status(status)
                .type(ProblemMapper.MEDIA_TYPE)
                .entity(ProblemMapper.document(status, detail)
                        .put("error", error)
                        .put("error_description", detail));
    }
}
