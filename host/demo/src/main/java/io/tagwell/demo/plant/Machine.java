package io.tagwell.demo.plant;

/** A machine of the plant. */
public record Machine(String name, Instruments instruments) {
    /** Gives the same for the same time. */
    public interface Instruments {
        /** @param second since 1970 */
        Readings at(long second);
    }
}
