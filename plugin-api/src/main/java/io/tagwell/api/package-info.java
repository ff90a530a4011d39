/** What every kind of plugin shares: its context, its status and the ways in which it fails. */
@Export
@NullMarked
@Version("1.0.0")
package io.tagwell.api;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
