/**
 * What every kind of plugin shares: its context, its status and the ways in which it fails.
 *
 * <p>In every package, a plugin implements the interfaces that are marked {@code ConsumerType}, and the host calls them
 * on a thread that it keeps for that instance, with the plugin's context class loader. The host implements those marked
 * {@code ProviderType}, and the plugin calls them. Records, enums and final classes are values, which any thread may
 * use. Nothing is null unless it is marked {@code Nullable}.
 *
 * <p>Whatever a plugin throws, errors too, reaches only its own instance: the host shows it in the status, closes the
 * instance and opens another. Each type says where that is otherwise.
 */
@Export
@NullMarked
@Version("1.0.0")
package io.tagwell.api;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
