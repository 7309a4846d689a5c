import { wordSet } from '../base/words.js';

/** The words of a request that say nothing of which tool it needs. */
export const FILLER =
  wordSet(`a an the i me my mine we us our you your he him his she her it its they them their this that these those
  what which who whom whose when where why how many much is are was were be been being am do does did done have has had having
  can could will would shall should may might must need needs want wants like please tell give let know just also only still yet ever
  of to for from by with without and or but in on at as if so than then there here about into over up out off not no any some all each every
  one ones right now currently s t m re ve ll d don doesn didn isn aren`);
export const SAYS_HOW_TO_REPLY = /^(reply|answer|respond|give me (the|each))\b|\byour (reply|answer)\b/i;
