/** The broker's sockets, on Netty: listeners, TLS, WebSocket, and packets to and from bytes. */
@NullMarked
package io.tagwell.broker.net;

import org.jspecify.annotations.NullMarked;
