<?xml version='1.0' encoding='UTF-8'?>
<tileset version="1.8" name="window" tilewidth="16" tileheight="32" spacing="2" margin="1" tilecount="2" columns="2">
 <tileoffset x="0" y="0" />
 <properties>
  <property name="wallslice" value="window" />
 </properties>
 <image source="hall_window.png" width="36" height="34" />
 <tile id="0">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="8,-1.44 -8,-1.44 -8,1.44 8,1.44" />
   </object>
  </objectgroup>
 </tile>
 <tile id="1">
  <objectgroup draworder="index">
   <object id="1" x="8.0" y="24.0">
    <polygon points="1.44,-8 -1.44,-8 -1.44,8 1.44,8" />
   </object>
  </objectgroup>
 </tile>
</tileset>
