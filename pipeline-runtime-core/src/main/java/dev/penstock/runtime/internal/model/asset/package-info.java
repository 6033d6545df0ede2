/** The records of assets and their versions, such as {@code StoredVersion}. */
@NullMarked
package dev.penstock.runtime.internal.model.asset;

import org.jspecify.annotations.NullMarked;
