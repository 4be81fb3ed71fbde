<?xml version='1.0' encoding='UTF-8'?>
<tileset version="1.8" name="chest" tilewidth="16" tileheight="32" spacing="2" margin="1" tilecount="8" columns="8">
 <tileoffset x="0" y="0" />
 <properties>
  <property name="wallslice" value="prop" />
 </properties>
 <image source="hall_chest.png" width="144" height="34" />
</tileset>
