/** Loads ODCS YAML into the contract model. */
@NullMarked
package dev.penstock.quality.internal.odcs;

import org.jspecify.annotations.NullMarked;
