package io.tagwell.engine.csv;

import java.nio.charset.Charset;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * What a file may not say of itself.
 *
 * @param zone of times that have no offset
 * @param encoding unless the file has a byte-order mark
 */
public record CsvOptions(
        @Nullable ZoneId zone,
        @Nullable String dateFormat,
        Charset encoding,
        @Nullable DecimalMark decimal) {
    /** What stands before a number's fraction. The other mark groups thousands. */
    public enum DecimalMark {
        POINT,
        COMMA
    }
}
