/** What every route shares: access, parameters, JSON and problem documents. */
@NullMarked
package io.tagwell.rest.http;

import org.jspecify.annotations.NullMarked;
