/** The store's rules: transitions, pinning, the gate and ownership. */
@NullMarked
package dev.penstock.controlplane.internal;

import org.jspecify.annotations.NullMarked;
