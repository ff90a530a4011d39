package io.tagwell.rest.http;

import java.util.List;

/** Every route of the API. */
public record RouteTable(List<Route> routes) {}
