/**
 * What a job and its host call. Interfaces here are implemented by Penstock alone, except for
 * {@code Job}; they may gain methods, and enums may gain constants.
 */
@NullMarked
package dev.penstock.runtime;

import org.jspecify.annotations.NullMarked;
