/** What a subscription keeps in the state store. Its lock guards all of it. */
@Export
@NullMarked
package io.tagwell.engine.delivery.store;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
