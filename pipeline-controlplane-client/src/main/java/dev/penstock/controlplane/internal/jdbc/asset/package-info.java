/** The rows of assets, their versions, and the slots that point to the current ones. */
@NullMarked
package dev.penstock.controlplane.internal.jdbc.asset;

import org.jspecify.annotations.NullMarked;
