package io.tagwell.api.value;

/** The quality codes that Tagwell gives. A device may send others, from 0 to {@link #MAX}, and they are kept. */
public final class Quality {
    public static final int BAD = 0;
    public static final int UNCERTAIN = 64;
    public static final int GOOD = 192;
    public static final int STALE = 500;
    public static final int MAX = 0xFFFF;

    private Quality() {}
}
