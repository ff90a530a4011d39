package io.tagwell.engine.access;

import java.util.List;

/**
 * @param failed sign-ins refused since the start, the throttled among them
 * @param throttledAddresses those that are held back now
 */
public record SignInStatus(long failed, long throttled, List<String> throttledAddresses) {}
