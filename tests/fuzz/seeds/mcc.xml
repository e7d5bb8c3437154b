<?xml version="1.0" encoding="UTF-8"?>
<property-set>
  <property><id>café</id><formula><place-bound><place>café</place><place>q_id</place></place-bound></formula></property>
  <property><id>paths</id><formula><all-paths><globally><conjunction>
    <negation><is-fireable><transition>t</transition></is-fireable></negation>
    <exists-path><until><before><true/></before><reach><deadlock/></reach></until></exists-path>
    <integer-le>
      <integer-difference><integer-constant>3</integer-constant><tokens-count><place>p</place></tokens-count></integer-difference>
      <integer-constant>1</integer-constant>
    </integer-le>
  </conjunction></globally></all-paths></formula></property>
</property-set>
