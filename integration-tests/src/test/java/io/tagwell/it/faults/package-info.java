/** The fault campaign: numbered traffic through the built distribution, faults, and a check of all that arrived. */
package io.tagwell.it.faults;
