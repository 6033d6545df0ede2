/**
 * The records of alerts. Start at {@link dev.penstock.runtime.internal.model.alert.StoredAlert}.
 */
@NullMarked
package dev.penstock.runtime.internal.model.alert;

import org.jspecify.annotations.NullMarked;
