package io.tagwell.plugin.snowflake.internal;

import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * What Snowflake says of a channel.
 *
 * @param committed the offset token of the last append that is committed, or empty
 * @param rowErrors how many rows it has skipped in the channel's life
 */
record ChannelStatus(String code, String committed, long rowErrors, String lastError) {
    private static final Set<String> HEALTHY = Set.of("SUCCESS", "ACTIVE", "0");

    /** Snowflake's pages spell the count of errors in two ways. */
    static ChannelStatus of(Map<?, ?> json) {
        Object errors = json.containsKey("rows_errors") ? json.get("rows_errors") : json.get("rows_error_count");
        return new ChannelStatus(
                Objects.toString(json.get("channel_status_code"), "SUCCESS"),
                Objects.toString(json.get("last_committed_offset_token"), ""),
                errors instanceof Number count ? count.longValue() : 0,
                Objects.toString(json.get("last_error_message"), "no reason was given"));
    }

    void requireHealthy(ChannelId channel) throws SetupException, UnavailableException {
        if (needsOperator(code)) {
            throw new SetupException(
                    "Snowflake reports " + code + " for " + channel + ". Its last error: " + lastError);
        }
        if (!HEALTHY.contains(code)) {
            throw new UnavailableException("Snowflake reports " + code + " for " + channel + ", so it is opened anew");
        }
    }

    static boolean needsOperator(String code) {
        return code.contains("DOES_NOT_EXIST") || code.contains("NOT_AUTHORIZED") || code.contains("SCHEMA_EVOLUTION");
    }
}
