package io.tagwell.benchmarks.compare;

/** A running product, or stack of them, with the clients that load it. */
interface Contender extends Work {
    /** Makes one small write, and returns when that is acknowledged. */
    void writeOne() throws Exception;

    /** Fails unless it holds exactly what it was given. */
    void verify() throws Exception;

    /** For Tagwell, the samples in sealed files. */
    default long sealedSamples() {
        return 0;
    }
}
