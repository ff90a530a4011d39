/** The H2 database for what is looked up by query and is not plant data, such as events. */
@NullMarked
package io.tagwell.engine.catalog;

import org.jspecify.annotations.NullMarked;
