package io.tagwell.benchmarks.compare;

/** An endless stream of work, which is done a pass at a time. */
interface Work {
    /** Does the next steps, and returns when they are stored and delivered. */
    void pass(int steps) throws Exception;
}
