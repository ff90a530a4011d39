package io.tagwell.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/** Seeds, and the ways in which targets read an input. */
public final class Inputs {
    private Inputs() {}

    public static Stream<byte[]> texts(String... texts) {
        return Stream.of(texts).map(text -> text.getBytes(UTF_8));
    }

    /** Apostrophes stand for double quotes. */
    public static Stream<byte[]> json(String... texts) {
        return Stream.of(texts).map(text -> text.replace('\'', '"').getBytes(UTF_8));
    }

    public static Stream<byte[]> hex(String... texts) {
        return Stream.of(texts).map(text -> HexFormat.of().parseHex(text.replace(" ", "")));
    }

    public static String text(byte[] input) {
        return new String(input, UTF_8);
    }

    /** The first line, and all that follows it. */
    public static List<String> twoTexts(byte[] input) {
        String[] parts = text(input).split("\n", 2);
        return List.of(parts[0], parts.length == 2 ? parts[1] : "");
    }

    /** Reads the input as damage: each is an offset of two bytes, a count, and that many bytes. A count of 255 cuts the file. */
    public static byte[] damage(byte[] file, byte[] input) {
        byte[] damaged = file.clone();
        ByteBuffer script = ByteBuffer.wrap(input);
        while (script.remaining() >= 3 && damaged.length > 0) {
            int at = script.getChar() % damaged.length;
            int count = Byte.toUnsignedInt(script.get());
            if (count == 255) {
                damaged = Arrays.copyOf(damaged, at);
            } else {
                script.get(damaged, at, Math.min(count, Math.min(script.remaining(), damaged.length - at)));
            }
        }
        return damaged;
    }
}
