/** The broker without its sockets. Sessions, wills and retained messages are what the journal's records add up to: a change
 * is appended, and takes effect when it comes back, synced, in its place among the messages. Recovery applies the same
 * records in the same way. One thread, the loop, runs all of it and never waits for the disk. */
@NullMarked
package io.tagwell.broker.session;

import org.jspecify.annotations.NullMarked;
