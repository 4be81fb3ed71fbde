<?xml version='1.0' encoding='UTF-8'?>
<tileset version="1.8" name="stairs" tilewidth="16" tileheight="32" spacing="2" margin="1" tilecount="4" columns="4">
 <tileoffset x="0" y="0" />
 <properties>
  <property name="wallslice" value="stairs" />
 </properties>
 <image source="hall_stairs.png" width="72" height="34" />
</tileset>
