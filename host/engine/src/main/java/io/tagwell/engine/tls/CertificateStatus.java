package io.tagwell.engine.tls;

import java.time.Instant;
import java.util.List;

/**
 * The certificate in service.
 *
 * @param names the host names and addresses that it covers
 * @param selfIssued whether the hub's own authority issued it
 * @param clientCertificates whether MQTT clients must present one
 */
public record CertificateStatus(
        String subject, List<String> names, Instant expires, boolean selfIssued, boolean clientCertificates) {}
